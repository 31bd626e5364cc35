//! The functions of `string.h` that write, and their `__*_chk` forms, which abort where the destination is too small.

use super::inspect;
use super::scan;
use super::scan::Until;
use crate::attr;
use crate::call::Site;
use crate::exec::EventKind;
use crate::exec::{Exec, Guide, Res};
use crate::memory;
use crate::value::Lane;
use llrefine_ir::Attribute;
use llrefine_term::Term;

pub(super) fn writing_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Lane],
) -> Res<Option<Lane>> {
    let checked = site.name().strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
    let (name, (args, room)) = match (checked, args) {
        (Some(name), [args @ .., room]) => (name, (args, Some(*room))),
        _ => (site.name(), (args, None)),
    };
    let mut fits = |x: &mut Exec<'a, '_>, length: Term| {
        room.into_iter().for_each(|room| abort_unless_fits(x, guide, site, length, room))
    };
    let zero = x.byte(0);
    let end = match (name, args) {
        ("memcpy" | "mempcpy" | "memmove", &[to, from, length]) => {
            let length = memory::byte_count(x, length);
            fits(x, length);
            memory::transfer(x, site, [(0, to), (1, from)], length, name == "memmove")?;
            length
        }
        ("bcopy", &[from, to, length]) => {
            let length = memory::byte_count(x, length);
            memory::transfer(x, site, [(1, to), (0, from)], length, true)?;
            length
        }
        ("memset", &[to, _, length]) | ("bzero", &[to, length]) => {
            let (byte, length) =
                (if name == "bzero" { zero } else { x.w.slice(args[1], 0, 8) }, memory::byte_count(x, length));
            fits(x, length);
            memory::fill(x, site, to, byte, length);
            length
        }
        ("strcpy" | "stpcpy" | "strcat", &[to, from]) => {
            let start = append_at(x, site, to, name == "strcat")?;
            let length = scan::string_length(x, site, (1, from), None)?;
            if name == "strcat" && room.is_none() && x.w.t.as_u64(length) == Some(0) {
                return Ok(Some(append_nothing(x, site, to, start)));
            }
            let (with_end, to) = (x.w.plus(length, 1), super::advanced(x.w, to, start));
            let total = x.w.t.add(start, with_end);
            fits(x, total);
            keep_apart(x, (to, with_end), (from, with_end));
            memory::transfer(x, site, [(0, to), (1, from)], with_end, false)?;
            length
        }
        ("strncpy" | "stpncpy" | "strncat", &[to, from, limit]) => {
            let (start, limit) = (append_at(x, site, to, name == "strncat")?, memory::byte_count(x, limit));
            let scan = scan::search(x, site, &[(1, from)], Some(limit), Until::Among(&[zero.bits]))?;
            let (length, end) = (scan.index, x.w.t.zext(scan.stopped, x.w.address_bits));
            if name == "strncat" && room.is_none() && x.w.t.as_u64(length) == Some(0) {
                return Ok(Some(append_nothing(x, site, to, start)));
            }
            let copied = x.w.t.add(length, end);
            let written = if name == "strncat" { x.w.plus(length, 1) } else { limit };
            let (total, to) = (x.w.t.add(start, written), super::advanced(x.w, to, start));
            fits(x, total);
            memory::check_range(x, site, (0, to), written, true);
            keep_apart(x, (to, written), (from, copied));
            memory::transfer(x, site, [(0, to), (1, from)], copied, false)?;
            let (rest, zeros) = (super::advanced(x.w, to, copied), x.w.t.sub(written, copied));
            memory::fill(x, site, rest, zero, zeros);
            length
        }
        ("memccpy", &[to, from, last, limit]) => {
            let (last, limit) = (inspect::character(x, last), memory::byte_count(x, limit));
            let scan = scan::search(x, site, &[(1, from)], Some(limit), Until::Among(&[last]))?;
            let found = x.w.t.zext(scan.stopped, x.w.address_bits);
            let copied = x.w.t.add(scan.index, found);
            keep_apart(x, (to, copied), (from, copied));
            memory::transfer(x, site, [(0, to), (1, from)], copied, false)?;
            return Ok(Some(inspect::found_at(x, site, to, scan.stopped, copied)));
        }
        ("strlcpy", &[to, from, size]) => {
            let (size, length) = (memory::byte_count(x, size), scan::string_length(x, site, (1, from), None)?);
            let some = x.w.nonzero(size);
            let end = x.w.t.zext(some, x.w.address_bits);
            let most = x.w.t.sub(size, end);
            let copied = super::smaller(x.w, length, most);
            let (written, read) = (x.w.t.add(copied, end), x.w.plus(length, 1));
            keep_apart(x, (to, written), (from, read));
            memory::transfer(x, site, [(0, to), (1, from)], copied, false)?;
            let rest = super::advanced(x.w, to, copied);
            memory::fill(x, site, rest, zero, end);
            return Ok(Some(super::count_result(x, site, length)));
        }
        _ => return Ok(None),
    };
    let returns_end = name.starts_with("stp") || name == "mempcpy";
    Ok(Some(if returns_end { super::advanced(x.w, args[0], end) } else { args[0] }))
}

/// The string functions are undefined if what they write overlaps what they read. Unlike `memcpy`, they make no exception
/// for equal ranges.
pub(super) fn keep_apart(x: &mut Exec, (to, written): (Lane, Term), (from, read): (Lane, Term)) {
    let (a, b) = (memory::address(x.w, to), memory::address(x.w, from));
    let (ahead, behind) = (x.w.t.sub(a, b), x.w.t.sub(b, a));
    let near = [x.w.t.ult(ahead, read), x.w.t.ult(behind, written)];
    let overlap = [x.w.t.eq(to.block, from.block), x.w.t.any(near), x.w.nonzero(written), x.w.nonzero(read)];
    let overlap = x.w.t.all(overlap);
    x.undefined_if(overlap, "a string function copies between ranges that overlap");
}

/// Appending an empty string changes nothing, but still writes the terminator.
fn append_nothing<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, to: Lane, start: Term) -> Lane {
    let (end, one) = (super::advanced(x.w, to, start), x.w.t.int(x.w.address_bits, 1));
    memory::check_range(x, site, (0, end), one, true);
    to
}

/// Where in the destination writing starts.
fn append_at<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, to: Lane, appends: bool) -> Res<Term> {
    if appends { scan::string_length(x, site, (0, to), None) } else { Ok(x.w.t.zero(x.w.address_bits)) }
}

/// A `room` of all ones stands for an unknown size.
fn abort_unless_fits<'a>(x: &mut Exec<'a, '_>, guide: &mut dyn Guide<'a>, site: Site<'a>, length: Term, room: Lane) {
    let room = attr::defined(x, room, "a poison or undef length").bits;
    let t = &mut x.w.t;
    let width = t.width(room).max(t.width(length));
    let (unknown, wide_room, length) = (t.ones(t.width(room)), t.zext(room, width), t.zext(length, width));
    let (unlimited, enough) = (t.eq(room, unknown), t.ule(length, wide_room));
    let fits = t.or(unlimited, enough);
    let (overflows, going_on) = (t.not(fits), x.state_if(fits));
    x.continue_if(overflows);
    let promised =
        site.has(Attribute::WillReturn) || x.callers().any(|function| function.attrs.has(Attribute::WillReturn));
    x.undefined_if(x.w.t.bool(promised), "a call that was promised to return does not");
    let mut event = x.new_event(EventKind::Call, "overflow", Vec::new(), None);
    event.callee = Some("__chk_fail".into());
    x.emit(guide, event);
    x.set_state(going_on);
}
