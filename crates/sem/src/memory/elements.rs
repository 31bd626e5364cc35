//! A plain access of a vector, checked as an access of each element. That is undefined in the same cases, and has the
//! very conditions that the scalar loop has.

use super::access::{Reach, check_access};
use super::storage::{align_at, offset_pointer};
use crate::exec::Exec;
use llrefine_ir::{Op, Type};
use llrefine_term::Term;

/// What [`check_access`] gives, or `None` if the access is to be checked whole.
pub(super) fn check_each<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>, write: bool, active: Term) -> Option<Term> {
    let (access, ty) = match &reach.inst.op {
        Op::Load(access) => (access, &reach.inst.ty),
        Op::Store(access) => (access, &reach.inst.operands[0].ty),
        _ => return None,
    };
    let Type::Vector { len: len @ 2.., elem, .. } = ty else { return None };
    let (size, count) = (x.module.layout.store_size(elem), u64::from(*len));
    let is_whole = x.module.layout.size_bits(elem) == size * 8 && x.w.t.as_u64(reach.length) == Some(size * count);
    let is_plain = !access.volatile && access.atomic.is_none() && x.w.t.width(reach.pointer.bits) == x.w.address_bits;
    if !x.w.precision.vectors || !is_whole || !is_plain {
        return None;
    }
    let (length, mut hidden) = (x.w.t.int(x.w.address_bits, size), Term::FALSE);
    for offset in (0..count).map(|at| at * size) {
        let (pointer, align) = (offset_pointer(x.w, reach.pointer, offset), align_at(reach.align, offset));
        let this = check_access(x, Reach { pointer, length, align, ..reach }, write, active);
        hidden = x.w.t.or(hidden, this);
    }
    Some(hidden)
}
