//! Copying and filling ranges of memory, for the intrinsics and for the library.

use super::access;
use super::blocks;
use super::escape;
use super::log;
use super::storage;
use super::volatile;
use crate::Unknown;
use crate::attr;
use crate::attr::{allowed, through_parameter};
use crate::call::Site;
use crate::exec;
use crate::exec::EventKind;
use crate::exec::{Exec, Guide, Res};
use crate::memory::ObjectKind;
use crate::memory::Reach;
use crate::memory::{Contents, Location, Mem};
use crate::value;
use crate::value::Set;
use crate::value::{Lane, Val};
use llrefine_ir::{Attribute, Intrinsic};
use llrefine_ir::{Function, Op, Type};
use llrefine_term::Term;

fn volatile_accesses(function: &Function) -> usize {
    let insts = function.blocks.iter().flat_map(|block| &block.insts);
    insts.filter(|inst| matches!(&inst.op, Op::Load(access) | Op::Store(access) if access.volatile)).count()
}

/// LangRef "llvm.memcpy", "llvm.memmove", "llvm.memset" and their atomic forms. A length of zero does nothing.
pub(crate) fn memory_intrinsic<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Val],
) -> Res<()> {
    let (to, from, length, manner) = (args[0][0], args[1][0], args[2][0], super::Manner::of(x.module, site.inst));
    let fills = !matches!(site.inst.operands[1].ty, Type::Ptr(_));
    if fills && x.w.t.width(from.bits) != 8 {
        return x.unsupported(format!("@{}", site.name()));
    }
    let may_overlap = matches!(site.intrinsic, Some(Intrinsic::MemMove | Intrinsic::AtomicMemMove));
    if manner.volatile {
        let split = volatile_accesses(x.target.function) > volatile_accesses(x.source.function);
        x.w.approximate_if(x.w.t.bool(split), "which accesses a volatile copy or fill makes is unspecified");
        let empty = x.w.t.is_zero(length.bits);
        x.w.approximate_if(empty, "a volatile copy or fill of no bytes may count as no access");
        let places = [to, from, length].map(|lane| x.w.as_number(lane));
        let mut event = x.new_event(EventKind::Volatile, &format!("{:?}", site.intrinsic), places.to_vec(), None);
        event.view = (!fills).then(|| view_of(x, from));
        let handle = x.emit(guide, event);
        volatile::after_volatile(x, handle, true);
    }
    let length = byte_count(x, length);
    if let Some(element) = manner.atomic {
        let uneven = blocks::misaligned(x.w, length, element);
        x.undefined_if(uneven, "the length of an atomic copy or fill is no multiple of its element size");
    }
    if fills {
        attr::note_stored(x, &site.inst.operands[1], &[from], (&site.inst.operands[0], to), Term::TRUE);
        fill(x, site, to, from, length);
        Ok(())
    } else {
        transfer(x, site, [(0, to), (1, from)], length, may_overlap)
    }
}

fn view_of(x: &mut Exec, pointer: Lane) -> crate::exec::View {
    let objects = blocks::objects_of(x.w, pointer.targets)
        .into_iter()
        .map(|id| (id, blocks::points_into(x.w, pointer, id)))
        .collect();
    crate::exec::View { everything: Term::FALSE, blocks: vec![pointer.block], objects, ..x.public_view() }
}

pub(crate) fn byte_count(x: &mut Exec, length: Lane) -> Term {
    let length = x.require_defined(length, "a poison or undef length").bits;
    let count = x.w.t.resize(length, x.w.address_bits, false);
    let back = x.w.t.resize(count, x.w.t.width(length), false);
    let too_long = x.w.t.ne(back, length);
    x.undefined_if(too_long, "an access out of bounds");
    count
}

/// Checks an access of `length` bytes through argument `at`, unless the length is zero.
pub(crate) fn check_range<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    (at, pointer): (usize, Lane),
    length: Term,
    write: bool,
) {
    let (reach, some) =
        (Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align: 1 }, x.w.nonzero(length));
    check_argument_access(x, site, at, reach, write, some);
}

/// Checks an access that a known function makes through argument `at`, where `active` holds.
pub(super) fn check_argument_access<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    at: usize,
    reach: Reach<'a>,
    write: bool,
    active: Term,
) {
    access::check_access(x, reach, write, active);
    let is_lost = write && site.argument_attrs(at).has(Attribute::DeadOnReturn);
    let rule =
        crate::attr::Rule::AtCall(llrefine_ir::Attr::Flag(Attribute::DeadOnReturn), site.name().into(), Some(at));
    attr::perhaps_undefined_if(x, if is_lost { active } else { Term::FALSE }, rule, &[reach.pointer.bits]);
    let accesses = [allowed(site.attrs()).argmem, through_parameter(&site.argument_attrs(at))];
    let [by_call, by_parameter] = accesses.map(|access| !access.write && (write || !access.read));
    // LangRef "memory(...)": it is always valid to read a global constant.
    let denied = blocks::for_block(x.w, reach.pointer, |w, object| {
        let is_exempt = !write && object.is_some_and(|id| blocks::object(w, id).kind.is_constant());
        w.t.bool(by_parameter || by_call && !is_exempt)
    });
    let denied = x.w.t.and(active, denied);
    x.undefined_if(denied, "a call does what an attribute rules out");
    if !write && accesses.iter().any(|access| !access.read) {
        // LangRef "writeonly": what is read is then poison.
        let rule =
            crate::attr::Rule::AtCall(llrefine_ir::Attr::Flag(Attribute::WriteOnly), site.name().into(), Some(at));
        x.w.approximate_if(active, format!("{rule} is not modelled exactly"));
        attr::perhaps_undefined_if(x, active, rule, &[reach.pointer.bits]);
    }
    if site.call.tail == llrefine_ir::Tail::Tail {
        let (own, is_outermost) = (x.frame().stack.clone(), x.frames.len() == 1);
        let on_stack = blocks::for_block(x.w, reach.pointer, |w, object| {
            let is_copy = |id| blocks::object(w, id).kind == ObjectKind::ByVal && is_outermost;
            w.t.bool(object.is_some_and(|id| own.contains(&id) || is_copy(id)))
        });
        let uses = x.w.t.and(active, on_stack);
        x.undefined_if(uses, "a `tail` call uses its caller's stack");
    }
}

/// Fills a range of the first argument.
pub(crate) fn fill<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, to: Lane, byte: Lane, length: Term) {
    let top = log::mem(x.w, Contents::Fill(byte));
    overwrite(x, site, to, top, length);
}

/// Gives a range of the first argument the contents that `top` has there.
pub(crate) fn overwrite<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, to: Lane, top: Mem, length: Term) {
    check_range(x, site, (0, to), length, true);
    let some = x.w.t.bool(x.w.t.as_u64(length) != Some(0));
    storage::write(x, to, some, |w, before, at| {
        log::mem(w, Contents::Overlay { before, at, length: Some(length), top, from: None })
    });
    exec::note_written(x.w, to, length);
}

/// Copies between the arguments at the given positions. Unless they `may_overlap`, they are equal or disjoint.
pub(crate) fn transfer<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    [to, from]: [(usize, Lane); 2],
    length: Term,
    may_overlap: bool,
) -> Res<()> {
    check_range(x, site, from, length, false);
    check_range(x, site, to, length, true);
    // `llvm.memcpy` is declared `noalias` and yet allows equal ranges, so only the attributes of the call count.
    let is_exclusive = |at: usize| match may_overlap {
        true => site.argument_attrs(at).has(Attribute::NoAlias),
        false => site.call.arg_attrs.get(at).is_some_and(|attrs| attrs.has(Attribute::NoAlias)),
    };
    let is_promised = is_exclusive(to.0) || is_exclusive(from.0);
    let must_differ = is_promised && may_overlap;
    let (to, from) = (to.1, from.1);
    if !may_overlap || is_promised {
        let (a, b) = (blocks::address(x.w, to), blocks::address(x.w, from));
        let t = &mut x.w.t;
        let (ahead, behind) = (t.sub(a, b), t.sub(b, a));
        let near = [t.ult(ahead, length), t.ult(behind, length)];
        let overlap = [t.eq(to.block, from.block), if must_differ { Term::TRUE } else { t.ne(a, b) }, t.any(near)];
        let overlap = t.all(overlap);
        x.undefined_if(
            overlap,
            if may_overlap { "`noalias` on ranges that overlap" } else { "`memcpy` of ranges that overlap" },
        );
    }
    copy_memory(x, to, from, length)
}

/// LLVM turns a short copy into a load and a store of an integer, which one poison byte spoils, and which has
/// no provenance. That is not reported when the byte comes from outside the function.
fn approximate_mixed_poison(x: &mut Exec, from: Lane, length: Term) -> Res<()> {
    let short = x.w.t.unsigned_range(length).1.to_u64().filter(|length| (1..=16).contains(length));
    if let Some(length) = short.filter(|_| x.w.is_source() && x.w.precision.expand && x.w.sampler.is_none()) {
        let bytes = raw_bytes(x, from, length)?;
        for byte in bytes.iter().filter(|byte| x.w.t.as_const(byte.block).is_none()).collect::<Vec<_>>() {
            let of_pointer = x.w.nonzero(byte.block);
            x.w.approximate_if(of_pointer, "it can go wrong only when part of a pointer is copied as an integer");
        }
        let flags: Vec<Term> = bytes.iter().map(|byte| byte.poison).collect();
        let mut given = x.w.t.reachable_through(&flags, |term| x.w.t.width(term) == 1);
        given.retain(|term| x.w.is(*term, Unknown::Poison));
        let (some, all) = (x.w.t.any(given), x.w.t.all(flags));
        let mixed = x.w.and_not(some, all);
        x.w.approximate_if(
            mixed,
            "it can go wrong only when memory comes in with some bytes of a word poison, and not all",
        );
    }
    Ok(())
}

/// Copies bytes as they are, poison, undef and provenance included, with no checks.
pub(crate) fn copy_memory(x: &mut Exec, to: Lane, from: Lane, length: Term) -> Res<()> {
    let from = value::settled(x.w, from);
    approximate_mixed_poison(x, from, length)?;
    let mut top = None;
    let mut held = Set::EMPTY;
    for (here, region, _) in storage::regions(x.w, from).into_iter().rev() {
        let contents = storage::contents(x, region)?;
        top = Some(top.map_or(contents, |other| log::either(x.w, here, contents, other)));
        let holds = region.and_then(|id| x.state.memory.object(id)).map_or(Set::EMPTY, |state| state.holds);
        held = x.w.sets.union(held, holds);
    }
    let (Some(top), source) = (top, Location { block: from.block, address: blocks::address(x.w, from) }) else {
        return Ok(());
    };
    escape::hand_over(x, held, None, to);
    storage::write(x, to, Term::TRUE, |w, before, at| {
        log::mem(w, Contents::Overlay { before, at, length: Some(length), top, from: Some(source) })
    });
    exec::note_written(x.w, to, length);
    Ok(())
}

/// The bytes at a pointer, as they are.
pub(crate) fn raw_bytes(x: &mut Exec, pointer: Lane, count: u64) -> Res<Val> {
    (0..count)
        .map(|at| {
            let place = storage::offset_pointer(x.w, pointer, at);
            storage::read_bytes(x, place, 1, 1, true)
        })
        .collect()
}
