//! LangRef "Vector Predication Intrinsics", and the intrinsics that tell how long a vector is.

use super::Site;
use crate::Unknown;
use crate::attr;
use crate::exec::{Exec, Res};
use crate::memory;
use crate::pure::Operation;
use crate::value::{self, Lane, Val, lane_count, scalar_width};
use llrefine_ir::parse::intrinsic::base_name;
use llrefine_ir::{
    Attribute, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Metadata, Op, Operand, Type, Value,
};
use llrefine_term::Term;

/// LangRef "llvm.vscale": poison if it does not fit. `None` unless the module is about one value of it.
pub(super) fn vscale(x: &mut Exec, ty: &Type) -> Option<Val> {
    let (vscale, width) = (x.module.extra.vscale?, scalar_width(&x.module.layout, ty));
    let bits = x.w.t.int(width, vscale.into());
    Some(Val::from_elem(if vscale.ilog2() < width { x.w.number(bits) } else { x.w.poison(width) }, 1))
}

/// LangRef "llvm.experimental.get.vector.length": all that is left if it fits, and otherwise what the machine picks,
/// from an even share of it up to a whole vector.
pub(super) fn vector_length(x: &mut Exec, count: Lane, lanes: Lane, is_scalable: Lane) -> Option<Val> {
    let factor = if is_scalable.bits == Term::FALSE { 1 } else { x.module.extra.vscale? };
    let most = x.w.t.as_u64(lanes.bits)?.checked_mul(factor.into()).filter(|most| (1..1 << 31).contains(most))?;
    let width = x.w.t.width(count.bits).max(32);
    let (left, full, one) = (x.w.t.zext(count.bits, width), x.w.t.int(width, most), x.w.t.int(width, 1));
    let wish = x.w.input(Unknown::VectorLength, &[left, full], width, most);
    let t = &mut x.w.t;
    let but_one = t.sub(left, one);
    let further_rounds = t.udiv(but_one, full);
    let rounds = t.add(further_rounds, one);
    let too_short = t.udiv(but_one, rounds);
    let is_allowed = [t.ult(too_short, wish), t.ult(wish, full)];
    let (is_allowed, fits) = (t.all(is_allowed), t.ule(left, full));
    let share = t.ite(is_allowed, wish, full);
    let length = t.ite(fits, left, share);
    let (bits, has_many_rounds) = (t.trunc(length, 32), t.ult(one, further_rounds));
    let shortens_early = t.all([is_allowed, has_many_rounds]);
    let shortens_early = x.w.and_not(shortens_early, fits);
    x.w.approximate_if(shortens_early, "that vector lengths never rise in a loop is not modelled");
    let length = Lane { poison: count.poison, ..x.w.number(bits) };
    Some(Val::from_elem(value::computed(x.w, length, &[count], false), 1))
}

/// The result of a `llvm.vp.*` intrinsic, or `None` if it is not modelled.
pub(super) fn predicated<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Val]) -> Res<Option<Val>> {
    let (operands, ty) = (&site.inst.operands[..], &site.inst.ty);
    let name = base_name(site.name()).and_then(|name| name.split_once("vp.")).map_or("", |(_, name)| name);
    let Some((length, args)) = args.split_last().filter(|_| operands[operands.len() - 1].ty == Type::Int(32)) else {
        return Ok(None);
    };
    if let ("select" | "merge", [condition, yes, no]) = (name, args) {
        let is_typed = is_mask(&operands[0].ty, yes.len()) && operands[1].ty == *ty && operands[2].ty == *ty;
        return if is_typed {
            choose(x, site, name == "merge", [condition, yes, no], length[0]).map(Some)
        } else {
            Ok(None)
        };
    }
    if let ("splice", [first, second, offset, mask, first_length]) = (name, args) {
        let is_typed = operands[0].ty == *ty && operands[1].ty == *ty && is_mask(&operands[3].ty, first.len());
        let are_lengths = [2, 4].iter().all(|at| operands[*at].ty == Type::Int(32));
        return Ok((is_typed && are_lengths)
            .then(|| splice(x, [first, second], offset[0], mask, [first_length[0], length[0]])));
    }
    let Some((mask, args)) = args.split_last().filter(|(mask, args)| is_mask(&operands[args.len()].ty, mask.len()))
    else {
        return Ok(None);
    };
    let operands = &operands[..args.len()];
    let length = explicit_length(x, length[0], mask.len());
    let (off, is_whole) = (x.w.number(Term::FALSE), lane_count(ty) == mask.len() as u64);
    let enable = |(at, lane): (usize, &Lane)| {
        let is_within = is_below(x, at, length);
        x.select(is_within, *lane, off)
    };
    let enabled: Val = mask.iter().enumerate().map(enable).collect();
    let poison = x.w.poison(scalar_width(&x.module.layout, ty.scalar()));
    let has_alignment = |at: usize| site.argument_attrs(at).has(Attribute::Align);
    let result = match (name, args) {
        ("load" | "gather", [pointers]) if is_whole && has_alignment(0) => {
            return memory::masked_access(x, site, &[pointers.clone(), enabled, Val::from_elem(poison, mask.len())]);
        }
        ("store" | "scatter", [data, pointers]) if *ty == Type::Void && has_alignment(1) => {
            return memory::masked_access(x, site, &[data.clone(), pointers.clone(), enabled]);
        }
        (_, [start, lanes]) if name.starts_with("reduce.") && lanes.len() == mask.len() => {
            let is_typed = matches!(ty, Type::Int(_)) && operands.iter().all(|operand| operand.ty.scalar() == ty);
            return if is_typed {
                reduce(x, &name["reduce.".len()..], operands, start[0], lanes, &enabled)
            } else {
                Ok(None)
            };
        }
        _ if !is_whole || args.first().is_none_or(|first| first.len() != mask.len()) => None,
        ("reverse", [lanes]) if operands[0].ty == *ty => Some(reverse(x, lanes, length)),
        _ => lanewise(x, name, site.call.flags, ty, operands, args, &enabled)?,
    };
    Ok(result.map(|lanes| enabled.iter().zip(lanes).map(|(is_on, lane)| x.select(*is_on, lane, poison)).collect()))
}

fn is_mask(ty: &Type, lanes: usize) -> bool {
    matches!(ty, Type::Vector { len, elem, .. } if *len as usize == lanes && **elem == Type::Int(1))
}

/// A length that is greater than the vector's is undefined, and so is one that may be.
fn explicit_length(x: &mut Exec, length: Lane, lanes: usize) -> Lane {
    const WHY: &str = "an explicit vector length is greater than the vector's";
    let (length, lanes) = (attr::defined(x, length, WHY), x.w.t.int(32, lanes as u64));
    let too_long = x.w.t.ult(lanes, length.bits);
    x.undefined_if(too_long, WHY);
    length
}

fn is_below(x: &mut Exec, at: usize, length: Lane) -> Lane {
    let position = x.w.t.int(32, at as u64);
    let bits = x.w.t.ult(position, length.bits);
    let is_below = Lane { poison: length.poison, ..x.w.number(bits) };
    value::computed(x.w, is_below, &[length], false)
}

/// LangRef "llvm.vp.select", "llvm.vp.merge": from the length on, the one gives poison and the other its last vector.
fn choose<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    merges: bool,
    [condition, yes, no]: [&Val; 3],
    length: Lane,
) -> Res<Val> {
    let length = if merges { value::read_once_for_all(x.w, length) } else { explicit_length(x, length, yes.len()) };
    let poison = x.w.poison(x.w.t.width(yes[0].bits));
    let lane = |at: usize| {
        let (is_within, chosen) = (is_below(x, at, length), x.select(condition[at], yes[at], no[at]));
        x.select(is_within, chosen, if merges { no[at] } else { poison })
    };
    let lanes = (0..yes.len()).map(lane).collect();
    x.fast_math(site.call.flags, &site.inst.ty, lanes)
}

/// LangRef "llvm.experimental.vp.reverse": the first `length` lanes, backwards.
fn reverse(x: &mut Exec, lanes: &Val, length: Lane) -> Val {
    let lane = |at: usize| {
        let bits = x.w.plus(length.bits, !(at as u64));
        x.extract_element(lanes, Lane { bits, free: Term::FALSE, ..length })
    };
    (0..lanes.len()).map(lane).collect()
}

/// LangRef "llvm.experimental.vp.splice": a window on the first lanes of one vector, followed by those of the other. Its
/// text has undef past the window and its examples have poison, so each side gets what is worse for a proof.
fn splice(x: &mut Exec, [first, second]: [&Val; 2], offset: Lane, mask: &Val, lengths: [Lane; 2]) -> Val {
    const WHY: &str = "a splice starts outside its first vector";
    let [first_length, length] = lengths.map(|length| explicit_length(x, length, first.len()));
    let varies = x.w.t.any([offset.varies, first_length.varies, length.varies]);
    x.w.approximate_if(varies, "a splice of a length that may be undef is not modelled");
    x.undefined_if(offset.poison, WHY);
    x.undefined_if(if x.w.is_source() { Term::FALSE } else { varies }, WHY);
    let t = &mut x.w.t;
    let (from_the_end, counted_back) = (t.sign(offset.bits), t.add(first_length.bits, offset.bits));
    let start = t.ite(from_the_end, counted_back, offset.bits);
    let (is_outside, whole) = (t.uge(start, first_length.bits), t.int(32, first.len() as u64));
    let is_short = t.ne(length.bits, whole);
    x.undefined_if(is_outside, WHY);
    x.w.approximate_if(is_short, "LangRef does not settle what a splice has past its length");
    let width = x.w.t.width(first[0].bits);
    let lane = |at: usize| {
        let in_first = x.w.plus(start, at as u64);
        let (is_first, in_second) = (x.w.t.ult(in_first, first_length.bits), x.w.t.sub(in_first, first_length.bits));
        let [of_first, of_second] = [(first, in_first), (second, in_second)].map(|(lanes, index)| {
            let index = x.w.number(index);
            x.extract_element(lanes, index)
        });
        let (poison, chosen) = (x.w.poison(width), x.w.pick(is_first, of_first, of_second));
        let past = if x.w.is_source() { value::undef(x.w, &[in_first], width) } else { poison };
        let is_within = is_below(x, at, length);
        let lane = x.select(is_within, chosen, past);
        x.select(mask[at], lane, poison)
    };
    (0..first.len()).map(lane).collect()
}

/// LangRef "llvm.vp.reduce.add" and its like on integers: the start value, joined with each enabled lane.
fn reduce(x: &mut Exec, name: &str, operands: &[Operand], start: Lane, lanes: &Val, enabled: &Val) -> Res<Option<Val>> {
    let (scalars, always) = ([operands[0].clone(), operands[0].clone()], Val::from_elem(x.w.number(Term::TRUE), 1));
    let mut total = start;
    for (lane, is_on) in lanes.iter().zip(enabled) {
        let args = [total, *lane].map(|lane| Val::from_elem(lane, 1));
        let Some(joined) = lanewise(x, name, Flags::default(), &operands[0].ty, &scalars, &args, &always)? else {
            return Ok(None);
        };
        total = x.select(*is_on, joined[0], total);
    }
    Ok(Some(Val::from_elem(total, 1)))
}

/// The instruction or the intrinsic of this name, on every lane. One that is not enabled divides by one.
fn lanewise(
    x: &mut Exec,
    name: &str,
    flags: Flags,
    ty: &Type,
    operands: &[Operand],
    args: &[Val],
    enabled: &Val,
) -> Res<Option<Val>> {
    let Some((op, arity)) = instruction_named(name, flags, ty, operands) else {
        let name = format!("llvm.{}", if name == "roundtozero" { "trunc" } else { name });
        let fits = args.iter().all(|arg| [1, enabled.len()].contains(&arg.len()));
        let operation = Operation::named(&name).filter(|operation| operation.is_lanewise() && fits);
        return operation.map(|operation| x.apply_pure(operation, flags, ty, operands, args)).transpose();
    };
    let mut args = args[..arity].to_vec();
    if matches!(op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem, _)) {
        // A lane that is not enabled divides zero by one, which is defined even at `i1`.
        for (arg, harmless) in args.iter_mut().zip([0, 1]) {
            let harmless = x.w.t.int(x.w.t.width(arg[0].bits), harmless);
            let harmless = x.w.number(harmless);
            *arg = enabled.iter().zip(&*arg).map(|(is_on, lane)| x.select(*is_on, *lane, harmless)).collect();
        }
    }
    (0..enabled.len()).map(|at| x.arithmetic(&op, ty.scalar(), operands, &args, at)).collect::<Res<_>>().map(Some)
}

/// The instruction on numbers that has this name and these types, with how many of the operands are its own.
fn instruction_named(name: &str, flags: Flags, ty: &Type, operands: &[Operand]) -> Option<(Op, usize)> {
    let (from, to) = (operands.first()?.ty.scalar(), ty.scalar());
    let is_kind =
        |ty: &Type, is_float: bool| if is_float { matches!(ty, Type::Float(_)) } else { matches!(ty, Type::Int(_)) };
    let bits = |ty: &Type| {
        if let Type::Float(kind) = ty {
            kind.bits()
        } else if let Type::Int(bits) = ty {
            *bits
        } else {
            0
        }
    };
    match operands {
        [only] if name == "fneg" && only.ty == *ty && is_kind(to, true) => Some((Op::FNeg(flags), 1)),
        [_] => {
            let cast = CastOp::from_keyword(name)?;
            let is_typed = match cast {
                CastOp::Trunc | CastOp::FpTrunc | CastOp::ZExt | CastOp::SExt | CastOp::FpExt => {
                    let (of_floats, narrows) = (name.starts_with("fp"), name.ends_with("trunc"));
                    is_kind(from, of_floats)
                        && is_kind(to, of_floats)
                        && from != to
                        && narrows == (bits(to) < bits(from))
                }
                CastOp::FpToUi | CastOp::FpToSi => is_kind(from, true) && is_kind(to, false),
                CastOp::UiToFp | CastOp::SiToFp => is_kind(from, false) && is_kind(to, true),
                _ => false,
            };
            is_typed.then_some((Op::Cast(cast, flags), 1))
        }
        [a, b] if a.ty == *ty && b.ty == *ty && is_kind(to, name.starts_with('f')) => {
            Some((Op::Binary(BinaryOp::from_keyword(name)?, flags), 2))
        }
        [a, b, Operand { value: Value::Metadata(code), .. }] if a.ty == b.ty && *to == Type::Int(1) => {
            let Metadata::String(code) = &**code else { return None };
            let code = std::str::from_utf8(code).ok()?;
            match name {
                "icmp" if is_kind(from, false) => {
                    Some((Op::ICmp(IntPredicate::from_keyword(code)?, Flags::default()), 2))
                }
                "fcmp" if is_kind(from, true) => Some((Op::FCmp(FloatPredicate::from_keyword(code)?, flags), 2)),
                _ => None,
            }
        }
        _ => None,
    }
}
