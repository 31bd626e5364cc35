//! The functions of `string.h` that only read: lengths, searches and comparisons.

use super::scan;
use super::scan::{Scan, Until};
use crate::Unknown;
use crate::attr;
use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::memory;
use crate::value;
use crate::value::{Lane, scalar_width};
use llrefine_term::Term;

pub(super) fn inspecting_function<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane]) -> Res<Option<Lane>> {
    let limit = |x: &mut Exec<'a, '_>, at: usize| args.get(at).map(|count| memory::byte_count(x, *count));
    Ok(Some(match site.name() {
        "strlen" | "strnlen" => {
            let limit = limit(x, 1);
            let length = scan::string_length(x, site, (0, args[0]), limit)?;
            super::count_result(x, site, length)
        }
        "strchr" => {
            let wanted = character(x, args[1]);
            first_in_string(x, site, args[0], &[wanted])?
        }
        "memchr" => {
            let (wanted, limit) = (character(x, args[1]), limit(x, 2));
            let scan = scan::search(x, site, &[(0, args[0])], limit, Until::Among(&[wanted]))?;
            found_at(x, site, args[0], scan.stopped, scan.index)
        }
        "strrchr" | "memrchr" => {
            let (wanted, limit, zero) = (character(x, args[1]), limit(x, 2), [x.w.t.zero(8)]);
            let until = Until::Among(if limit.is_some() { &[] } else { &zero });
            let scan = scan::search(x, site, &[(0, args[0])], limit, until)?;
            let at_end = if limit.is_some() { Term::FALSE } else { x.w.t.is_zero(wanted) };
            let (found, index) = last_in(x, args[0], &scan, wanted)?;
            let (found, index) = (x.w.t.or(at_end, found), x.w.t.ite(at_end, scan.index, index));
            found_at(x, site, args[0], found, index)
        }
        "strcmp" | "strncmp" => {
            let limit = limit(x, 2);
            let scan = scan::search(x, site, &[(0, args[0]), (1, args[1])], limit, Until::Differ { strings: true })?;
            order(x, site, &scan)
        }
        "memcmp" | "bcmp" => compare_bytes(x, site, args)?,
        "strspn" | "strcspn" | "strpbrk" | "strstr" => {
            let result = search_by_pattern(x, site, args[0], args[1])?;
            x.w.approximate_if(
                x.w.t.bool(result.is_none()),
                format!("@{} is modelled only for known patterns", site.name()),
            );
            return Ok(result);
        }
        "atoi" | "atol" | "atoll" | "strtol" | "strtoll" | "strtoul" | "strtoull" => {
            return numeral(x, site, args);
        }
        _ => return Ok(None),
    }))
}

/// The value of a known string that is all one numeral in range, where the target has dropped such a call.
fn numeral<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane]) -> Res<Option<Lane>> {
    let base = match args {
        [_, end, base] if x.w.t.as_u64(end.bits) == Some(0) => x.w.t.as_u64(base.bits),
        [_] => Some(10),
        _ => None,
    };
    let base = base.filter(|base| (2..=36).contains(base) && super::usage(x).count_differs(site.name()));
    let Some(base) = base else { return Ok(None) };
    let text = scan::literal(x, args[0])?.and_then(|text| String::from_utf8(text).ok());
    let width = scalar_width(&x.module.layout, &site.inst.ty);
    let range = if site.name().starts_with("strtou") { 0..1 << width } else { -(1 << (width - 1))..1 << (width - 1) };
    let number = text.and_then(|text| i128::from_str_radix(text.trim_start_matches(' '), base as u32).ok());
    let Some(number) = number.filter(|number| range.contains(number)) else { return Ok(None) };
    scan::string_length(x, site, (0, args[0]), None)?;
    let bits = x.w.t.int(64, number as u64);
    Ok(Some(super::count_result(x, site, bits)))
}

/// An `int` that stands for an `unsigned char`.
pub(super) fn character(x: &mut Exec, argument: Lane) -> Term {
    let argument = attr::defined(x, argument, "a search for a poison or undef character");
    x.w.t.trunc(argument.bits, 8)
}

/// A pointer `index` bytes on if `found`, else null.
pub(super) fn found_at<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, start: Lane, found: Term, index: Term) -> Lane {
    let start = value::known_defined(x.w, start);
    let (place, null) = (super::advanced(x.w, start, index), x.zero(&site.inst.ty, x.w.t.width(start.bits)));
    x.w.pick(found, place, null)
}

/// Searches a string up to its end, or up to one of `set`.
fn span_without<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, string: Lane, set: &[Term]) -> Res<Scan> {
    let mut set = [set, &[x.w.t.zero(8)]].concat();
    set.sort_unstable();
    set.dedup();
    scan::search(x, site, &[(0, string)], None, Until::Among(&set))
}

fn first_in_string<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, string: Lane, set: &[Term]) -> Res<Lane> {
    let scan = span_without(x, site, string, set)?;
    // The search stops only at a member of the set or at zero.
    let zeros: Vec<Term> = set.iter().map(|member| x.w.t.is_zero(*member)).collect();
    let inside = x.w.nonzero(scan.bytes[0]);
    let found = x.w.t.any(zeros.into_iter().chain([inside]));
    Ok(found_at(x, site, string, found, scan.index))
}

/// Whether a search passed a byte, and where it last did.
fn last_in(x: &mut Exec, start: Lane, scan: &Scan, wanted: Term) -> Res<(Term, Term)> {
    let (mut found, mut index) = (Term::FALSE, x.w.t.zero(x.w.address_bits));
    for (at, (taken, bytes)) in scan.steps.iter().enumerate() {
        let (equal, position) = (x.w.t.eq(bytes[0].bits, wanted), x.w.t.int(x.w.address_bits, at as u64));
        let here = x.w.t.and(*taken, equal);
        (found, index) = (x.w.t.or(found, here), x.w.t.ite(here, position, index));
    }
    if scan.beyond != Term::FALSE {
        let args = [&scan::place_name(x, start, 0)?[..], &[wanted, scan.index]].concat();
        let (far, position) =
            (x.w.app(Unknown::Occurs, &[], &args, 1), x.w.app(Unknown::Last, &[], &args, x.w.address_bits));
        (found, index) = (x.w.t.ite(scan.beyond, far, found), x.w.t.ite(scan.beyond, position, index));
    }
    Ok((found, index))
}

/// `strspn`, `strcspn`, `strpbrk` and `strstr`, where enough is known of their strings.
fn search_by_pattern<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, string: Lane, pattern: Lane) -> Res<Option<Lane>> {
    let (name, text, zero) = (site.name(), scan::literal(x, string)?, x.w.t.zero(x.w.address_bits));
    let is_empty = text.as_ref().is_some_and(Vec::is_empty);
    let Some(known) = scan::literal(x, pattern)?.or((is_empty && name != "strstr").then(Vec::new)) else {
        let itself = name == "strstr" && string == pattern;
        if itself {
            scan::string_length(x, site, (0, string), None)?;
        }
        return Ok(itself.then_some(string));
    };
    let set: Vec<Term> = known.iter().map(|byte| x.byte(*byte).bits).collect();
    let result = match (name, text) {
        ("strspn", _) => {
            let length = scan::search(x, site, &[(0, string)], None, Until::Outside(&set))?.index;
            super::count_result(x, site, length)
        }
        ("strcspn", _) => {
            let length = span_without(x, site, string, &set)?.index;
            super::count_result(x, site, length)
        }
        ("strstr", _) if known.is_empty() => found_at(x, site, string, Term::TRUE, zero),
        ("strstr", Some(text)) if known.len() > 1 => {
            scan::string_length(x, site, (0, string), None)?;
            let position = text.windows(known.len()).position(|window| window == known);
            let index = x.w.t.int(x.w.address_bits, position.unwrap_or(0) as u64);
            found_at(x, site, string, x.w.t.bool(position.is_some()), index)
        }
        ("strstr", None) if known.len() > 1 => return Ok(None),
        _ => first_in_string(x, site, string, &set)?,
    };
    let length = x.w.t.int(x.w.address_bits, known.len() as u64 + 1);
    memory::check_range(x, site, (1, pattern), length, false);
    Ok(Some(result))
}

/// `memcmp` and `bcmp` may read all their bytes at once, so any poison among them spoils the result.
fn compare_bytes<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Lane]) -> Res<Lane> {
    let length = memory::byte_count(x, args[2]);
    (0..2).for_each(|at| memory::check_range(x, site, (at, args[at]), length, false));
    let starts = [args[0], args[1]];
    let scan = scan::scan(x, &starts, Some(length), Until::Differ { strings: false })?;
    scan::approximate_long_search(x.w, scan.beyond);
    let poison = scan::scan(x, &starts, Some(length), Until::Poison)?;
    let unread = x.w.t.ult(scan.index, poison.index);
    let late = x.w.t.and(poison.stopped, unread);
    x.w.approximate_if(late, "it needs poison past the first bytes that differ");
    let (order, bytes) = (self::order(x, site, &scan), scan.steps.iter().flat_map(|step| step.1.clone()));
    Ok(value::computed(x.w, Lane { poison: poison.stopped, ..order }, &bytes.collect::<Vec<_>>(), false))
}

/// The result of a comparison. Only its sign is specified, and for `bcmp` only whether it is zero.
fn order<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, scan: &Scan) -> Lane {
    let width = scalar_width(&x.module.layout, &site.inst.ty);
    let [a, b] = scan.bytes;
    let (unequal, less) = (x.w.t.ne(a, b), x.w.t.ult(a, b));
    let differs = x.w.t.and(scan.stopped, unequal);
    let wish = value::choose_or(x.w, Unknown::Comparison, width, &[differs], 0);
    let (some, negative) = (x.w.nonzero(wish), x.w.t.sign(wish));
    let t = &mut x.w.t;
    let signed_rightly = if site.name() == "bcmp" { Term::TRUE } else { t.eq(negative, less) };
    let (legal, zero, one, minus_one) = (t.and(some, signed_rightly), t.zero(width), t.int(width, 1), t.ones(width));
    // What LLVM folds a comparison to: the difference, if it has to load the bytes.
    let usual = if scan.steps.len() == 1 && t.as_const(unequal).is_none() && width > 8 {
        let [a, b] = [a, b].map(|byte| t.zext(byte, width));
        t.sub(a, b)
    } else {
        t.ite(less, minus_one, one)
    };
    let nonzero = t.ite(legal, wish, usual);
    let bits = t.ite(differs, nonzero, zero);
    x.w.number(bits)
}
