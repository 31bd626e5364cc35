//! Intrinsics that touch memory, pointers or control, and the choice among all that is known of a callee.

use super::{predicated, varargs};
use crate::Unknown;
use crate::attr;
use crate::attr::Rule;
use crate::call::Site;
use crate::exec::{Exec, Guide, Res};
use crate::library;
use crate::memory;
use crate::memory::ObjectKind;
use crate::pure::Operation;
use crate::value;
use crate::value::{Lane, Val, lane_count, scalar_width};
use crate::world::World;
use llrefine_ir::{Bundle, Inst, Operand, Type, Value};
use llrefine_ir::{BundleTag, Class, Intrinsic, Listed, Op};
use llrefine_term::Term;

/// The result of a call to an intrinsic or a library function, if its meaning is known.
pub(super) fn known_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Val],
) -> Res<Option<Val>> {
    use Intrinsic::{ExpandLoad, MaskedGather, MaskedLoad, VectorExtract, VectorInsert, VectorPredication};
    let name = site.name();
    if !Intrinsic::reserves(name) {
        return library::library_function(x, guide, site, args);
    }
    // A bundle makes any other intrinsic an unknown function of its operands.
    if site.has_bundles() && site.intrinsic != Some(Intrinsic::Assume) {
        let is_known = site.call.bundles.iter().any(|bundle| bundle.tag.kind.is_some());
        x.w.approximate_if(x.w.t.bool(is_known), format!("@{name} with an operand bundle is not modelled"));
        return Ok(None);
    }
    let result = match site.intrinsic.map(|intrinsic| (intrinsic, intrinsic.class())) {
        Some((_, Class::Ignored)) if site.inst.ty == Type::Void => Some(Val::new()),
        Some((intrinsic, Class::Modelled)) => self::intrinsic(x, guide, site, intrinsic, args)?,
        _ => None,
    };
    // Those that only move or load lanes leave the fast-math flags to this place.
    let only_moves =
        matches!(site.intrinsic, Some(ExpandLoad | MaskedGather | MaskedLoad | VectorExtract | VectorInsert))
            || site.intrinsic == Some(VectorPredication)
                && ["load", "gather", "reverse", "splice"].iter().any(|it| name.contains(it));
    let result = match result {
        Some(lanes) if only_moves => Some(x.fast_math(site.call.flags, &site.inst.ty, lanes)?),
        other => other,
    };
    if result.is_none() && site.implied.is_none() {
        x.w.approximate_if(Term::TRUE, format!("@{name} is not modelled"));
    }
    Ok(result)
}

/// The result of a modelled intrinsic, or `None` if it is a call like any other, as it is with unexpected operands.
fn intrinsic<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    intrinsic: Intrinsic,
    args: &[Val],
) -> Res<Option<Val>> {
    use Intrinsic::*;
    let (inst, shapes) = (site.inst, args.iter().map(|arg| arg.len()).collect::<Vec<_>>());
    let mut result = Val::new();
    match (intrinsic, &shapes[..]) {
        (Assume, [1]) => assume_intrinsic(x, site, args[0][0])?,
        (LifetimeStart | LifetimeEnd, [1]) => memory::lifetime_marker(x, args[0][0], intrinsic == LifetimeStart),
        (MemCpy | MemMove | MemSet | AtomicMemCpy | AtomicMemMove | AtomicMemSet, [1, 1, 1, 1]) => {
            memory::memory_intrinsic(x, guide, site, args)?
        }
        (MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | ExpandLoad | CompressStore, [_, _, _]) => {
            return memory::masked_access(x, site, args);
        }
        (VScale, []) => return Ok(predicated::vscale(x, &inst.ty)),
        (VectorLength, [1, 1, 1]) if inst.ty == Type::Int(32) => {
            return Ok(predicated::vector_length(x, args[0][0], args[1][0], args[2][0]));
        }
        (VectorPredication, _) => return predicated::predicated(x, site, args),
        (VectorInsert, [_, _, 1]) => result = insert_vector(x, &args[0], &args[1], args[2][0])?,
        (VectorExtract, [_, 1]) => result = extract_vector(x, &args[0], lane_count(&inst.ty), args[1][0])?,
        (PtrMask, [a, b]) if a == b => {
            library::keep_result_promises(x, site);
            result = args[0].iter().zip(&args[1]).map(|(pointer, mask)| mask_pointer(x.w, *pointer, *mask)).collect()
        }
        (ThreadLocalAddress | LaunderInvariantGroup | StripInvariantGroup, [1]) => {
            library::keep_result_promises(x, site);
            result = args[0].clone()
        }
        (SsaCopy, [_]) if inst.ty == inst.operands[0].ty => {
            result = x.fast_math(site.call.flags, &inst.ty, args[0].clone())?
        }
        (VaStart, [1]) => varargs::va_start(x, site, args[0][0]),
        (VaEnd, [1]) => varargs::va_end(x, site, args[0][0])?,
        (VaCopy, [1, 1]) => varargs::va_copy(x, site, args[0][0], args[1][0])?,
        (ObjectSize, [1, 1, 1, 1]) => result.push(object_size(x, inst, args[0][0], args[1][0].bits, args[2][0].bits)),
        (IsConstant, [_]) => result.push(is_constant(x, &inst.operands[0], &args[0])),
        (AllowCheck, [_]) => {
            let allowed = value::choose(x.w, Unknown::CheckAllowed, 1, &[]);
            result.push(x.w.number(allowed));
        }
        (TypeIdFor, [1]) => {
            let id = x.type_id(&inst.operands[0].value, scalar_width(&x.module.layout, &inst.ty));
            result.push(x.w.number(id));
        }
        (StackSave, []) => result.push(memory::save_stack(x, inst)),
        (StackRestore, [1]) => return Ok(memory::restore_stack(x, &inst.operands[0], args[0][0])?.then_some(result)),
        (NoAliasScopeDecl, _) => x.declare_scopes(crate::Declarer::Intrinsic(inst)),
        (Constrained, _) => return x.constrained(site, args),
        _ => {
            let Some(operation) = Operation::named(site.name()) else { return Ok(None) };
            return x.apply_pure(operation, site.call.flags, &inst.ty, &inst.operands, args).map(Some);
        }
    }
    Ok(Some(result))
}

fn assume_intrinsic<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, condition: Lane) -> Res<()> {
    let condition = x.require_defined(condition, "`llvm.assume` of poison or undef");
    let broken = x.w.t.not(condition.bits);
    x.undefined_if(broken, "`llvm.assume` of false");
    site.call.bundles.iter().try_for_each(|bundle| assume_bundle(x, bundle))
}

/// LangRef "Assume Operand Bundles".
fn assume_bundle(x: &mut Exec, bundle: &Bundle) -> Res<()> {
    let args: Vec<Lane> = x.operands(&bundle.operands)?.into_iter().flatten().collect();
    const WHY: &str = "an assumed attribute does not hold";
    let broken = match (bundle.tag.kind, &args[..]) {
        (Some(BundleTag::Ignore | BundleTag::Cold), _) => return Ok(()),
        (Some(BundleTag::NoUndef), _) => Term::FALSE,
        (Some(BundleTag::NonNull), [pointer]) => x.w.t.is_zero(pointer.bits),
        (Some(BundleTag::Align), [pointer, align, offset @ ..]) => {
            let width = x.w.t.width(pointer.bits);
            let (t, mut address) = (&mut x.w.t, pointer.bits);
            if let Some(offset) = offset.first() {
                let offset = t.resize(offset.bits, width, true);
                address = t.sub(address, offset);
            }
            let align = t.resize(align.bits, width, false);
            let mask = x.w.plus(align, u64::MAX);
            let (low, spare) = (x.w.t.and(address, mask), x.w.t.and(align, mask));
            let (misaligned, uneven, zero) = (x.w.nonzero(low), x.w.nonzero(spare), x.w.t.is_zero(align));
            let (odd, nonnull) = (x.w.t.or(uneven, zero), x.w.nonzero(address));
            x.w.t.ite(odd, nonnull, misaligned)
        }
        (Some(BundleTag::Dereferenceable), [pointer, size]) => {
            let length = x.w.t.resize(size.bits, x.w.address_bits, false);
            let memory = x.state.memory.clone();
            let (inside, alive, some) =
                (memory::in_bounds(x.w, *pointer, length), memory::alive(x.w, &memory, *pointer), x.w.nonzero(length));
            memory::keep_off_null(x, *pointer, &bundle.operands[0].ty, some);
            let usable = x.w.t.and(inside, alive);
            x.w.and_not(some, usable)
        }
        (Some(BundleTag::SeparateStorage), [a, b]) => share_storage(x, *a, *b),
        _ => {
            let operands: Vec<Term> = args.iter().map(|lane| value::known_defined(x.w, *lane).bits).collect();
            x.w.approximate_if(
                x.w.t.bool(x.w.is_source()),
                format!("the assume bundle \"{}\" is not modelled", bundle.tag),
            );
            attr::perhaps_undefined_now(x, Rule::Bundle(bundle.tag.clone()), &operands);
            return Ok(());
        }
    };
    for arg in args {
        x.require_defined(arg, WHY);
    }
    x.undefined_if(broken, WHY);
    Ok(())
}

/// When two pointers are sure to point into one allocation. A `noalias` parameter and a constant have blocks of their
/// own here, though any other pointer of the caller may share their allocation.
fn share_storage(x: &mut Exec, a: Lane, b: Lane) -> Term {
    let is_of_kind = |x: &mut Exec, pointer, is: fn(Option<ObjectKind>) -> bool| {
        memory::for_block(x.w, pointer, |w, object| w.t.bool(is(object.map(|id| memory::object(w, id).kind))))
    };
    let set_apart = [a, b].map(|pointer| is_of_kind(x, pointer, |kind| kind.is_some_and(|kind| !kind.is_local())));
    let callers = [a, b].map(|pointer| is_of_kind(x, pointer, |kind| !kind.is_some_and(ObjectKind::is_local)));
    let parts = [x.w.t.any(set_apart), callers[0], callers[1]];
    let (may_share, same_block) = (x.w.t.all(parts), x.w.t.eq(a.block, b.block));
    attr::perhaps_undefined_if(x, may_share, Rule::SeparateStorage, &[a.block, b.block]);
    if may_share == Term::FALSE || x.w.t.width(a.bits) != x.w.t.width(b.bits) {
        return same_block;
    }
    let byte = x.w.t.int(x.w.address_bits, 1);
    let parts = [may_share, x.w.t.eq(a.bits, b.bits), memory::in_bounds(x.w, a, byte), memory::in_bounds(x.w, b, byte)];
    let same_byte = x.w.t.all(parts);
    x.w.t.or(same_block, same_byte)
}

/// LangRef "llvm.objectsize": any bound on what is left of the block, from below if `least`, as the compiler chooses.
fn object_size(x: &mut Exec, inst: &Inst, pointer: Lane, least: Term, null_is_unknown: Term) -> Lane {
    let ty = &inst.ty;
    let (address, nothing) = (memory::address(x.w, pointer), x.w.t.zero(x.w.address_bits));
    let left = memory::for_block(x.w, pointer, |w, object| {
        let (base, size) = memory::extent(w, object, pointer.block);
        let offset = w.t.sub(address, base);
        let (inside, left) = (w.t.ule(offset, size), w.t.sub(size, offset));
        w.t.ite(inside, left, nothing)
    });
    let width = scalar_width(&x.module.layout, ty);
    let wish = value::choose_for_number(x.w, Unknown::ObjectSize, width, &[]);
    let t = &mut x.w.t;
    let wide = width.max(x.w.address_bits);
    let (bound, left, zero, ones) = (t.zext(wish, wide), t.zext(left, wide), t.zero(width), t.ones(width));
    let (below, above, unknown) = (t.ule(bound, left), t.uge(bound, left), t.ite(least, zero, ones));
    // The size of an allocation is given whether or not it fails.
    let failed = if t.as_const(address).is_some() { Term::FALSE } else { t.is_zero(address) };
    let below = t.or(below, failed);
    let holds = t.ite(least, below, above);
    // The size of null is unknown if the call says so, and outside address space 0.
    let is_null = t.bool(inst.operands[0].value == Value::Zero);
    let unknown_null = if inst.operands[0].ty == Type::Ptr(0) { t.and(is_null, null_is_unknown) } else { is_null };
    let is_known = t.not(unknown_null);
    let holds = t.and(holds, is_known);
    let bits = t.ite(holds, wish, unknown);
    let size = Lane { poison: pointer.poison, ..x.w.number(bits) };
    value::computed(x.w, size, &[pointer], false)
}

/// LangRef "llvm.is.constant": false, or true if the compiler sees that the value is a constant.
fn is_constant(x: &mut Exec, operand: &Operand, value: &Val) -> Lane {
    if x.frame().definition(operand).is_some_and(|inst| matches!(&inst.op, Op::Load(access) if access.volatile)) {
        return x.w.number(Term::FALSE);
    }
    let is_plain = value.iter().all(|lane| x.w.t.as_const(lane.bits).is_some() && lane.poison == Term::FALSE);
    x.w.approximate_if(x.w.t.bool(!is_plain), "what `llvm.is.constant` can see is not modelled");
    let seen = value::choose(x.w, Unknown::IsConstant, 1, &[]);
    let key: Vec<Term> = value.iter().map(|lane| lane.bits).collect();
    let may_be = if is_plain { Term::TRUE } else { x.w.input(Unknown::MayBeConstant, &key, 1, 0) };
    let bits = x.w.t.and(seen, may_be);
    x.w.number(bits)
}

/// LangRef "llvm.vector.insert", "llvm.vector.extract": the subvector's lanes, or `None` if the result is poison because
/// the vector ends before them.
fn subvector(x: &Exec, index: Lane, length: usize, whole: usize) -> Res<Option<std::ops::Range<usize>>> {
    match x.w.t.as_u64(index.bits).map(|start| usize::try_from(start).unwrap_or(usize::MAX)) {
        Some(start) => Ok((start.saturating_add(length) <= whole).then(|| start..start + length)),
        None => x.unsupported("a subvector that is not at a constant index"),
    }
}

fn insert_vector(x: &mut Exec, whole: &Val, part: &Val, index: Lane) -> Res<Val> {
    let mut result = whole.clone();
    match subvector(x, index, part.len(), whole.len())? {
        Some(lanes) => result[lanes].copy_from_slice(part),
        None => result.fill(x.w.poison(x.w.t.width(whole[0].bits))),
    }
    Ok(result)
}

fn extract_vector(x: &mut Exec, whole: &Val, length: u64, index: Lane) -> Res<Val> {
    Ok(match subvector(x, index, length as usize, whole.len())? {
        Some(lanes) => whole[lanes].into(),
        None => Val::from_elem(x.w.poison(x.w.t.width(whole[0].bits)), length as usize),
    })
}

/// LangRef "llvm.ptrmask": the bits above the index width are kept.
fn mask_pointer(w: &mut World, pointer: Lane, mask: Lane) -> Lane {
    let mut lanes = [pointer, mask];
    value::separate(w, &mut lanes);
    let cleared = w.t.not(lanes[1].bits);
    let cleared = w.t.resize(cleared, w.t.width(pointer.bits), false);
    let (bits, poison) = (w.and_not(lanes[0].bits, cleared), w.t.or(lanes[0].poison, lanes[1].poison));
    value::computed(w, Lane { bits, poison, ..lanes[0] }, &lanes, false)
}
