//! Checks a call's types against a pattern, so that a wrongly declared intrinsic is refused and not misread.

use super::fields_of;
use llrefine_ir::Type;

/// A pattern has a letter for each field of the result, a colon, and a letter for each operand; it speaks of the lanes
/// of a vector. `i` is an integer, `f` a float, `a` anything, `b` is `i1` and `h` is `i16`. Capitals mean the same,
/// and all of one capital are of one type.
pub fn matches<'a>(pattern: &str, result: &'a Type, operands: impl ExactSizeIterator<Item = &'a Type>) -> bool {
    let Some((outputs, inputs)) = pattern.split_once(':') else { return false };
    let fields = fields_of(result);
    if outputs.len() != fields.len() || inputs.len() != operands.len() {
        return false;
    }
    let (mut int, mut float, mut any) = (None, None, None);
    let types = fields.iter().chain(operands).map(Type::scalar);
    outputs.bytes().chain(inputs.bytes()).zip(types).all(|(letter, ty)| match (letter, ty) {
        (b'i', Type::Int(_)) | (b'f', Type::Float(_)) | (b'b', Type::Int(1)) | (b'h', Type::Int(16)) | (b'a', _) => {
            true
        }
        (b'I', Type::Int(_)) => *int.get_or_insert(ty) == ty,
        (b'F', Type::Float(_)) => *float.get_or_insert(ty) == ty,
        (b'A', _) => *any.get_or_insert(ty) == ty,
        _ => false,
    })
}

/// How many scalars a value has.
pub fn lane_count(ty: &Type) -> usize {
    let lanes = |ty: &Type| if let Type::Vector { len, .. } = ty { *len as usize } else { 1 };
    fields_of(ty).iter().map(lanes).sum()
}
