//! The functions of `string.h` that write, and their `__*_chk` forms, which abort where the destination is too small.

use super::scan::Until;
use crate::call::Site;
use crate::exec::EventKind;
use crate::exec::{Exec, Guide, Res};
use crate::value::Lane;
use llrefine_ir::Attribute;
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    pub(super) fn writing_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Lane],
    ) -> Res<Option<Lane>> {
        let checked = site.name().strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
        let (name, (args, room)) = match (checked, args) {
            (Some(name), [args @ .., room]) => (name, (args, Some(*room))),
            _ => (site.name(), (args, None)),
        };
        let mut fits =
            |x: &mut Self, length: Term| room.into_iter().for_each(|room| x.abort_unless_fits(guide, length, room));
        let zero = self.byte(0);
        let end = match (name, args) {
            ("memcpy" | "mempcpy" | "memmove", &[to, from, length]) => {
                let length = self.byte_count(length);
                fits(self, length);
                self.transfer(site, [(0, to), (1, from)], length, name == "memmove")?;
                length
            }
            ("bcopy", &[from, to, length]) => {
                let length = self.byte_count(length);
                self.transfer(site, [(1, to), (0, from)], length, true)?;
                length
            }
            ("memset", &[to, _, length]) | ("bzero", &[to, length]) => {
                let (byte, length) =
                    (if name == "bzero" { zero } else { self.w.slice(args[1], 0, 8) }, self.byte_count(length));
                fits(self, length);
                self.fill(site, to, byte, length);
                length
            }
            ("strcpy" | "stpcpy" | "strcat", &[to, from]) => {
                let start = self.append_at(site, to, name == "strcat")?;
                let length = self.string_length(site, (1, from), None)?;
                if name == "strcat" && room.is_none() && self.w.t.as_u64(length) == Some(0) {
                    return Ok(Some(to));
                }
                let (with_end, to) = (self.w.plus(length, 1), self.advanced(to, start));
                let total = self.w.t.add(start, with_end);
                fits(self, total);
                self.transfer(site, [(0, to), (1, from)], with_end, false)?;
                length
            }
            ("strncpy" | "stpncpy" | "strncat", &[to, from, limit]) => {
                let (start, limit) = (self.append_at(site, to, name == "strncat")?, self.byte_count(limit));
                let scan = self.search(site, &[(1, from)], Some(limit), Until::Among(&[zero.bits]))?;
                let (length, end) = (scan.index, self.w.t.zext(scan.stopped, self.w.address_bits));
                if name == "strncat" && room.is_none() && self.w.t.as_u64(length) == Some(0) {
                    return Ok(Some(to));
                }
                let copied = self.w.t.add(length, end);
                let written = if name == "strncat" { self.w.plus(length, 1) } else { limit };
                let (total, to) = (self.w.t.add(start, written), self.advanced(to, start));
                fits(self, total);
                self.check_range(site, (0, to), written, true);
                self.transfer(site, [(0, to), (1, from)], copied, false)?;
                let (rest, zeros) = (self.advanced(to, copied), self.w.t.sub(written, copied));
                self.fill(site, rest, zero, zeros);
                length
            }
            ("memccpy", &[to, from, last, limit]) => {
                let (last, limit) = (self.character(last), self.byte_count(limit));
                let scan = self.search(site, &[(1, from)], Some(limit), Until::Among(&[last]))?;
                let found = self.w.t.zext(scan.stopped, self.w.address_bits);
                let copied = self.w.t.add(scan.index, found);
                self.transfer(site, [(0, to), (1, from)], copied, false)?;
                return Ok(Some(self.found_at(site, to, scan.stopped, copied)));
            }
            ("strlcpy", &[to, from, size]) => {
                let (size, length) = (self.byte_count(size), self.string_length(site, (1, from), None)?);
                let some = self.w.nonzero(size);
                let end = self.w.t.zext(some, self.w.address_bits);
                let most = self.w.t.sub(size, end);
                let copied = self.smaller(length, most);
                self.transfer(site, [(0, to), (1, from)], copied, false)?;
                let rest = self.advanced(to, copied);
                self.fill(site, rest, zero, end);
                return Ok(Some(self.count_result(site, length)));
            }
            _ => return Ok(None),
        };
        let returns_end = name.starts_with("stp") || name == "mempcpy";
        Ok(Some(if returns_end { self.advanced(args[0], end) } else { args[0] }))
    }

    /// Where in the destination writing starts.
    fn append_at(&mut self, site: Site<'a>, to: Lane, appends: bool) -> Res<Term> {
        if appends { self.string_length(site, (0, to), None) } else { Ok(self.w.t.zero(self.w.address_bits)) }
    }

    /// A `room` of all ones stands for an unknown size.
    fn abort_unless_fits(&mut self, guide: &mut dyn Guide<'a>, length: Term, room: Lane) {
        let room = self.defined(room, "a poison or undef length").bits;
        let t = &mut self.w.t;
        let width = t.width(room).max(t.width(length));
        let (unknown, wide_room, length) = (t.ones(t.width(room)), t.zext(room, width), t.zext(length, width));
        let (unlimited, enough) = (t.eq(room, unknown), t.ule(length, wide_room));
        let fits = t.or(unlimited, enough);
        let (overflows, going_on) = (t.not(fits), self.state_if(fits));
        self.continue_if(overflows);
        let promised = self.callers().any(|function| function.attrs.has(Attribute::WillReturn));
        self.undefined_if(self.w.t.bool(promised), "a call that was promised to return does not");
        let mut event = self.new_event(EventKind::Call, "overflow", Vec::new(), None);
        event.callee = Some("__chk_fail".into());
        self.emit(guide, event);
        self.set_state(going_on);
    }
}
