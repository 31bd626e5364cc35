//! The typing rules of operations, for instructions and constant expressions alike.

use super::{Check, ensure};
use crate::{CastOp, Flags, Op, Operand, StructType, Type, Value};
use std::sync::Arc;

pub(super) fn is_int(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_))
}

pub(super) fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Float(_))
}

pub(super) fn is_pointer(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Ptr(_))
}

/// Whether fast-math flags and `nofpclass` apply.
pub(super) fn holds_floats(ty: &Type) -> bool {
    match ty {
        Type::Array { elem, .. } => holds_floats(elem),
        Type::Struct(body) => {
            body.fields.first().is_some_and(|first| is_float(first) && body.fields.iter().all(|ty| ty == first))
        }
        _ => is_float(ty),
    }
}

/// A target type can be in memory only if its target says so.
pub(super) fn can_be_stored(ty: &Type) -> bool {
    let targets = ["spirv.", "aarch64.", "riscv.", "dx.", "amdgcn.", "llvm.test."];
    let name = if let Type::Other(name) = ty { name.strip_prefix("target(\"") } else { None };
    name.is_none_or(|name| targets.iter().any(|target| name.starts_with(target)))
}

pub(super) fn shape(ty: &Type) -> Option<(u32, bool)> {
    match ty {
        Type::Vector { len, scalable, .. } => Some((*len, *scalable)),
        _ => None,
    }
}

/// The type of an operation whose text does not give it. Only what is needed to find the type is checked.
pub(in crate::parse) fn result_type(op: &Op, operands: &[Operand]) -> Check<Type> {
    Ok(match (op, operands) {
        (Op::Binary(..), [a, _]) | (Op::FNeg(_) | Op::Freeze, [a]) | (Op::Select(_), [_, a, _]) => a.ty.clone(),
        (Op::InsertElement, [a, _, _]) | (Op::InsertValue(_), [a, _]) | (Op::AtomicRmw(..), [_, a]) => a.ty.clone(),
        (Op::ICmp(..) | Op::FCmp(..), [a, _]) => a.ty.with_scalar(Type::Int(1)),
        (Op::ExtractElement, [vector, _]) => vector.ty.scalar().clone(),
        (Op::ShuffleVector, [a, _, mask]) => mask.ty.with_scalar(a.ty.scalar().clone()),
        (Op::ExtractValue(path), [aggregate]) => member(&aggregate.ty, path)?.clone(),
        (Op::GetElementPtr { .. }, [base, ..]) => {
            let shaped = operands.iter().find(|operand| shape(&operand.ty).is_some()).unwrap_or(base);
            shaped.ty.with_scalar(base.ty.scalar().clone())
        }
        (Op::CmpXchg { .. }, [_, a, _]) => {
            let fields = vec![a.ty.clone(), Type::Int(1)];
            Type::Struct(Arc::new(StructType { name: None, fields, packed: false, opaque: false }))
        }
        (Op::Funclet { keyword, .. }, [_, ..]) => {
            if keyword.ends_with("ret") {
                Type::Void
            } else {
                Type::Token
            }
        }
        (Op::Store(_), [_, _]) | (Op::Fence(_) | Op::Unreachable, []) | (Op::Ret | Op::Br, [] | [_]) => Type::Void,
        (Op::Switch, [_, ..]) | (Op::IndirectBr | Op::Resume, [_]) => Type::Void,
        _ => return Err(format!("`{}` has the wrong number of operands", op.keyword())),
    })
}

fn member<'a>(aggregate: &'a Type, path: &[u32]) -> Check<&'a Type> {
    ensure!(!path.is_empty(), "an index is missing");
    path.iter().try_fold(aggregate, |ty, &index| {
        let member = match ty {
            Type::Array { len, elem } => (u64::from(index) < *len).then_some(&**elem),
            Type::Struct(body) => body.fields.get(index as usize),
            _ => None,
        };
        member.ok_or_else(|| format!("`{ty}` has no member {index}"))
    })
}

/// Checks that `op` on `operands` gives `ty`, by the rules that need no more than these three.
pub(super) fn check_types(op: &Op, operands: &[Operand], ty: &Type) -> Check {
    let keyword = op.keyword();
    match (op, operands) {
        (Op::Cast(..) | Op::Load(_) | Op::VaArg, [_]) | (Op::Alloca { .. }, [] | [_]) => {}
        (Op::Phi(_) | Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) | Op::LandingPad { .. }, _) => {}
        _ => {
            let expected = result_type(op, operands)?;
            ensure!(*ty == expected, "this `{keyword}` gives `{expected}`, not `{ty}`");
        }
    }
    let valid = match (op, operands) {
        (Op::Binary(op, _), [a, b]) => {
            a.ty == b.ty && if op.allowed_flags() == Flags::FAST { is_float(ty) } else { is_int(ty) }
        }
        (Op::FNeg(_), _) => is_float(ty),
        (Op::Cast(op, _), [a]) => {
            ensure!(casts(*op, &a.ty, ty), "`{keyword}` cannot convert `{}` to `{ty}`", a.ty);
            true
        }
        (Op::ICmp(..), [a, b]) => a.ty == b.ty && (is_int(&a.ty) || is_pointer(&a.ty)),
        (Op::FCmp(..), [a, b]) => a.ty == b.ty && is_float(&a.ty),
        (Op::Select(_), [condition, _, b]) => {
            b.ty == *ty && is_data(ty) && (condition.ty == Type::Int(1) || condition.ty == ty.with_scalar(Type::Int(1)))
        }
        (Op::Phi(_) | Op::Freeze, _) => is_data(ty) && operands.iter().all(|operand| operand.ty == *ty),
        (Op::ExtractElement, [vector, index]) => shape(&vector.ty).is_some() && matches!(index.ty, Type::Int(_)),
        (Op::InsertElement, [_, lane, index]) => {
            shape(ty).is_some() && lane.ty == *ty.scalar() && matches!(index.ty, Type::Int(_))
        }
        (Op::ShuffleVector, [a, b, mask]) => a.ty == b.ty && is_mask(mask, &a.ty),
        (Op::InsertValue(path), [_, value]) => *member(ty, path)? == value.ty,
        (Op::GetElementPtr { source, .. }, [base, indices @ ..]) => {
            check_indices(source, indices)?;
            is_pointer(&base.ty)
                && operands.iter().all(|operand| shape(&operand.ty).is_none() || shape(&operand.ty) == shape(ty))
        }
        _ => true,
    };
    ensure!(valid, "`{keyword}` cannot take {}", describe(operands));
    let needs_floats = matches!(op, Op::Select(_) | Op::Phi(_) | Op::Call(_)) && op.flags() != Flags::default();
    ensure!(!needs_floats || holds_floats(ty), "fast-math flags need a floating-point result");
    Ok(())
}

pub(super) fn describe(operands: &[Operand]) -> String {
    let types: Vec<String> = operands.iter().take(8).map(|operand| format!("`{}`", operand.ty)).collect();
    format!("these operands, of type {}", types.join(", "))
}

fn is_data(ty: &Type) -> bool {
    !matches!(ty, Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token)
}

fn casts(op: CastOp, from: &Type, to: &Type) -> bool {
    use Type::{Float, Int, Ptr};
    let same_shape = shape(from) == shape(to);
    match (op, from.scalar(), to.scalar()) {
        (CastOp::Trunc, Int(a), Int(b)) | (CastOp::ZExt | CastOp::SExt, Int(b), Int(a)) => same_shape && a > b,
        (CastOp::FpTrunc, Float(a), Float(b)) | (CastOp::FpExt, Float(b), Float(a)) => {
            same_shape && a.bits() > b.bits()
        }
        (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_)) | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_)) => {
            same_shape
        }
        (CastOp::PtrToInt | CastOp::PtrToAddr, Ptr(_), Int(_)) | (CastOp::IntToPtr, Int(_), Ptr(_)) => same_shape,
        (CastOp::AddrSpaceCast, Ptr(a), Ptr(b)) => same_shape && a != b,
        (CastOp::BitCast, Ptr(a), Ptr(b)) => {
            a == b && shape(from).unwrap_or((1, false)) == shape(to).unwrap_or((1, false))
        }
        (CastOp::BitCast, ..) => primitive_bits(from).is_some() && primitive_bits(from) == primitive_bits(to),
        _ => false,
    }
}

/// The size, and whether it scales.
fn primitive_bits(ty: &Type) -> Option<(u64, bool)> {
    let bits = match ty.scalar() {
        Type::Int(bits) => *bits,
        Type::Float(kind) => kind.bits(),
        Type::Other(name) if &**name == "x86_amx" => 8192,
        _ => return None,
    };
    let (len, scalable) = shape(ty).unwrap_or((1, false));
    Some((u64::from(bits) * u64::from(len), scalable))
}

fn is_mask(mask: &Operand, input: &Type) -> bool {
    let (Some((len, scalable)), Some((_, mask_scalable))) = (shape(input), shape(&mask.ty)) else { return false };
    let is_lane = |value: &Value| match value {
        Value::Bits(lane) => *lane < if scalable { 1 } else { 2 * u64::from(len) },
        other => matches!(other, Value::Zero | Value::Undef | Value::Poison),
    };
    let lanes_valid = match &mask.value {
        Value::Aggregate(lanes) => lanes.iter().all(|lane| is_lane(&lane.value)),
        Value::Splat(lane) => is_lane(&lane.value),
        other => is_lane(other),
    };
    lanes_valid && scalable == mask_scalable && *mask.ty.scalar() == Type::Int(32)
}

fn check_indices(source: &Type, indices: &[Operand]) -> Check {
    ensure!(indices.is_empty() || source.is_sized(), "`getelementptr` cannot index `{source}`, which has no size");
    let is_scalable_struct = matches!(source, Type::Struct(_)) && source.is_scalable();
    ensure!(!is_scalable_struct, "`getelementptr` cannot index `{source}`, which holds a scalable vector");
    ensure!(indices.iter().all(|index| is_int(&index.ty)), "an index of `getelementptr` must be an integer");
    let mut ty = source;
    for index in indices.iter().skip(1) {
        ty = match ty {
            Type::Array { elem, .. } | Type::Vector { elem, .. } => elem,
            Type::Struct(body) => {
                let field = uniform_constant(&index.value).filter(|_| *index.ty.scalar() == Type::Int(32));
                let field = field.ok_or_else(|| format!("an index into `{ty}` must be a constant `i32`"))?;
                body.fields.get(field as usize).ok_or_else(|| format!("`{ty}` has no field {field}"))?
            }
            _ => return Err(format!("`getelementptr` cannot index into `{ty}`")),
        };
    }
    Ok(())
}

fn uniform_constant(value: &Value) -> Option<u64> {
    match value {
        Value::Bits(bits) => Some(*bits),
        Value::Zero => Some(0),
        Value::Splat(lane) => uniform_constant(&lane.value),
        Value::Aggregate(lanes) if lanes.iter().all(|lane| *lane == lanes[0]) => {
            uniform_constant(&lanes.first()?.value)
        }
        _ => None,
    }
}
