//! The functions of `string.h` that only read: lengths, searches and comparisons.

use super::scan::{Scan, Until};
use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::value::{Lane, scalar_width};
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    pub(super) fn inspecting_function(&mut self, site: Site<'a>, args: &[Lane]) -> Res<Option<Lane>> {
        let limit = |x: &mut Self, at: usize| args.get(at).map(|count| x.byte_count(*count));
        Ok(Some(match site.name() {
            "strlen" | "strnlen" => {
                let limit = limit(self, 1);
                let length = self.string_length(site, (0, args[0]), limit)?;
                self.count_result(site, length)
            }
            "strchr" => {
                let wanted = self.character(args[1]);
                self.first_in_string(site, args[0], &[wanted])?
            }
            "memchr" => {
                let (wanted, limit) = (self.character(args[1]), limit(self, 2));
                let scan = self.search(site, &[(0, args[0])], limit, Until::Among(&[wanted]))?;
                self.found_at(site, args[0], scan.stopped, scan.index)
            }
            "strrchr" | "memrchr" => {
                let (wanted, limit, zero) = (self.character(args[1]), limit(self, 2), [self.w.t.zero(8)]);
                let until = Until::Among(if limit.is_some() { &[] } else { &zero });
                let scan = self.search(site, &[(0, args[0])], limit, until)?;
                let at_end = if limit.is_some() { Term::FALSE } else { self.w.t.is_zero(wanted) };
                let (found, index) = self.last_in(args[0], &scan, wanted)?;
                let (found, index) = (self.w.t.or(at_end, found), self.w.t.ite(at_end, scan.index, index));
                self.found_at(site, args[0], found, index)
            }
            "strcmp" | "strncmp" => {
                let limit = limit(self, 2);
                let scan = self.search(site, &[(0, args[0]), (1, args[1])], limit, Until::Differ { strings: true })?;
                self.order(site, &scan)
            }
            "memcmp" | "bcmp" => self.compare_bytes(site, args)?,
            "strspn" | "strcspn" | "strpbrk" | "strstr" => {
                let result = self.search_by_pattern(site, args[0], args[1])?;
                self.w.doubt(
                    self.w.t.bool(result.is_none()),
                    format!("@{} is modelled only for known patterns", site.name()),
                );
                return Ok(result);
            }
            "atoi" | "atol" | "atoll" | "strtol" | "strtoll" | "strtoul" | "strtoull" => {
                return self.numeral(site, args);
            }
            _ => return Ok(None),
        }))
    }

    /// The value of a known string that is all one numeral in range, where the target has dropped such a call.
    fn numeral(&mut self, site: Site<'a>, args: &[Lane]) -> Res<Option<Lane>> {
        let base = match args {
            [_, end, base] if self.w.t.as_u64(end.bits) == Some(0) => self.w.t.as_u64(base.bits),
            [_] => Some(10),
            _ => None,
        };
        let base = base.filter(|base| (2..=36).contains(base) && self.usage().count_differs(site.name()));
        let Some(base) = base else { return Ok(None) };
        let text = self.literal(args[0])?.and_then(|text| String::from_utf8(text).ok());
        let width = scalar_width(&self.module.layout, &site.inst.ty);
        let range =
            if site.name().starts_with("strtou") { 0..1 << width } else { -(1 << (width - 1))..1 << (width - 1) };
        let number = text.and_then(|text| i128::from_str_radix(text.trim_start_matches(' '), base as u32).ok());
        let Some(number) = number.filter(|number| range.contains(number)) else { return Ok(None) };
        self.string_length(site, (0, args[0]), None)?;
        let bits = self.w.t.int(64, number as u64);
        Ok(Some(self.count_result(site, bits)))
    }

    /// An `int` that stands for an `unsigned char`.
    pub(super) fn character(&mut self, argument: Lane) -> Term {
        let argument = self.defined(argument, "a search for a poison or undef character");
        self.w.t.trunc(argument.bits, 8)
    }

    /// A pointer `index` bytes on if `found`, else null.
    pub(super) fn found_at(&mut self, site: Site<'a>, start: Lane, found: Term, index: Term) -> Lane {
        let start = self.w.known_defined(start);
        let (place, null) = (self.advanced(start, index), self.zero(&site.inst.ty, self.w.t.width(start.bits)));
        self.w.pick(found, place, null)
    }

    /// Searches a string up to its end, or up to one of `set`.
    fn span_without(&mut self, site: Site<'a>, string: Lane, set: &[Term]) -> Res<Scan> {
        let mut set = [set, &[self.w.t.zero(8)]].concat();
        set.sort_unstable();
        set.dedup();
        self.search(site, &[(0, string)], None, Until::Among(&set))
    }

    fn first_in_string(&mut self, site: Site<'a>, string: Lane, set: &[Term]) -> Res<Lane> {
        let scan = self.span_without(site, string, set)?;
        // The search stops only at a member of the set or at zero.
        let zeros: Vec<Term> = set.iter().map(|member| self.w.t.is_zero(*member)).collect();
        let inside = self.w.nonzero(scan.bytes[0]);
        let found = self.w.t.any(zeros.into_iter().chain([inside]));
        Ok(self.found_at(site, string, found, scan.index))
    }

    /// Whether a search passed a byte, and where it last did.
    fn last_in(&mut self, start: Lane, scan: &Scan, wanted: Term) -> Res<(Term, Term)> {
        let (mut found, mut index) = (Term::FALSE, self.w.t.zero(self.w.address_bits));
        for (at, (taken, bytes)) in scan.steps.iter().enumerate() {
            let (equal, position) = (self.w.t.eq(bytes[0].bits, wanted), self.w.t.int(self.w.address_bits, at as u64));
            let here = self.w.t.and(*taken, equal);
            (found, index) = (self.w.t.or(found, here), self.w.t.ite(here, position, index));
        }
        if scan.beyond != Term::FALSE {
            let args = [&self.place_name(start, 0)?[..], &[wanted, scan.index]].concat();
            let (far, position) =
                (self.w.app("occurs", &[], &args, 1), self.w.app("last", &[], &args, self.w.address_bits));
            (found, index) = (self.w.t.ite(scan.beyond, far, found), self.w.t.ite(scan.beyond, position, index));
        }
        Ok((found, index))
    }

    /// `strspn`, `strcspn`, `strpbrk` and `strstr`, where enough is known of their strings.
    fn search_by_pattern(&mut self, site: Site<'a>, string: Lane, pattern: Lane) -> Res<Option<Lane>> {
        let (name, text, zero) = (site.name(), self.literal(string)?, self.w.t.zero(self.w.address_bits));
        let is_empty = text.as_ref().is_some_and(Vec::is_empty);
        let Some(known) = self.literal(pattern)?.or((is_empty && name != "strstr").then(Vec::new)) else {
            let itself = name == "strstr" && string == pattern;
            return Ok(itself.then_some(string));
        };
        let set: Vec<Term> = known.iter().map(|byte| self.byte(*byte).bits).collect();
        let result = match (name, text) {
            ("strspn", _) => {
                let length = self.search(site, &[(0, string)], None, Until::Outside(&set))?.index;
                self.count_result(site, length)
            }
            ("strcspn", _) => {
                let length = self.span_without(site, string, &set)?.index;
                self.count_result(site, length)
            }
            ("strstr", _) if known.is_empty() => self.found_at(site, string, Term::TRUE, zero),
            ("strstr", Some(text)) if known.len() > 1 => {
                self.string_length(site, (0, string), None)?;
                let position = text.windows(known.len()).position(|window| window == known);
                let index = self.w.t.int(self.w.address_bits, position.unwrap_or(0) as u64);
                self.found_at(site, string, self.w.t.bool(position.is_some()), index)
            }
            ("strstr", None) if known.len() > 1 => return Ok(None),
            _ => self.first_in_string(site, string, &set)?,
        };
        let length = self.w.t.int(self.w.address_bits, known.len() as u64 + 1);
        self.check_range(site, (1, pattern), length, false);
        Ok(Some(result))
    }

    /// `memcmp` and `bcmp` may read all their bytes at once, so any poison among them spoils the result.
    fn compare_bytes(&mut self, site: Site<'a>, args: &[Lane]) -> Res<Lane> {
        let length = self.byte_count(args[2]);
        (0..2).for_each(|at| self.check_range(site, (at, args[at]), length, false));
        let starts = [args[0], args[1]];
        let scan = self.scan(&starts, Some(length), Until::Differ { strings: false })?;
        self.doubt_long_search(scan.beyond);
        let poison = self.scan(&starts, Some(length), Until::Poison)?;
        let unread = self.w.t.ult(scan.index, poison.index);
        let late = self.w.t.and(poison.stopped, unread);
        self.w.doubt(late, "it needs poison past the first bytes that differ");
        let (order, bytes) = (self.order(site, &scan), scan.steps.iter().flat_map(|step| step.1.clone()));
        Ok(self.w.computed(Lane { poison: poison.stopped, ..order }, &bytes.collect::<Vec<_>>(), false))
    }

    /// The result of a comparison. Only its sign is specified, and for `bcmp` only whether it is zero.
    fn order(&mut self, site: Site<'a>, scan: &Scan) -> Lane {
        let width = scalar_width(&self.module.layout, &site.inst.ty);
        let [a, b] = scan.bytes;
        let (unequal, less) = (self.w.t.ne(a, b), self.w.t.ult(a, b));
        let differs = self.w.t.and(scan.stopped, unequal);
        let wish = self.w.choose_or("comparison", width, &[differs], 0);
        let (some, negative) = (self.w.nonzero(wish), self.w.t.sign(wish));
        let t = &mut self.w.t;
        let signed_rightly = if site.name() == "bcmp" { Term::TRUE } else { t.eq(negative, less) };
        let (legal, zero, one, minus_one) =
            (t.and(some, signed_rightly), t.zero(width), t.int(width, 1), t.ones(width));
        // What LLVM folds a comparison to: the difference, if it has to load the bytes.
        let usual = if scan.steps.len() == 1 && t.as_const(unequal).is_none() && width > 8 {
            let [a, b] = [a, b].map(|byte| t.zext(byte, width));
            t.sub(a, b)
        } else {
            t.ite(less, minus_one, one)
        };
        let nonzero = t.ite(legal, wish, usual);
        let bits = t.ite(differs, nonzero, zero);
        self.w.number(bits)
    }
}
