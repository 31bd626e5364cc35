//! The parts of constants, and constant offsets.

use llrefine_ir::analysis::each_global;
use llrefine_ir::edit::zero;
use llrefine_ir::{DataLayout, Module, Operand, Symbol, Type, Value};

/// Whether it is one value wherever it stands in the module. The address of a thread-local variable is not.
pub fn is_constant(module: &Module, operand: &Operand) -> bool {
    let mut names_are_fixed = true;
    each_global(&operand.value, &mut |name| {
        names_are_fixed &= match module.symbols.get(name) {
            Some(Symbol::Global(at)) => !module.globals[*at].thread_local,
            Some(Symbol::Function(_)) => true,
            Some(Symbol::Alias(_)) | None => false,
        }
    });
    names_are_fixed && has_no_parts_unknown(&operand.value)
}

fn has_no_parts_unknown(value: &Value) -> bool {
    match value {
        Value::Local(_) | Value::Asm(_) | Value::Metadata(_) | Value::Other(_) | Value::Undef | Value::Poison => false,
        Value::Aggregate(items) => items.iter().all(|item| has_no_parts_unknown(&item.value)),
        Value::Splat(item) => has_no_parts_unknown(&item.value),
        Value::Expr(expr) => expr.operands.iter().all(|item| has_no_parts_unknown(&item.value)),
        Value::Global(_) | Value::Bits(_) | Value::WideBits(_) | Value::Zero | Value::Bytes(_) => true,
    }
}

/// How many items an array or a struct has.
fn length(ty: &Type) -> Option<u64> {
    match ty {
        Type::Array { len, .. } => Some(*len),
        Type::Struct(body) => Some(body.fields.len() as u64),
        _ => None,
    }
}

/// The type and the offset of an item of an array or a struct.
fn item_type<'t>(layout: &DataLayout, ty: &'t Type, index: u64) -> Option<(&'t Type, u64)> {
    match ty {
        Type::Array { elem, len } if index < *len => Some((elem, index.checked_mul(layout.alloc_size(elem))?)),
        Type::Struct(body) => Some((body.fields.get(index as usize)?, layout.field_offset(body, index as usize))),
        _ => None,
    }
}

/// An item of a constant array or struct, and its offset.
fn item(layout: &DataLayout, constant: &Operand, index: u64) -> Option<(Operand, u64)> {
    let (ty, offset) = item_type(layout, &constant.ty, index)?;
    let item = match &constant.value {
        Value::Aggregate(items) => items.get(index as usize)?.clone(),
        Value::Bytes(bytes) => Operand { ty: ty.clone(), value: Value::Bits((*bytes.get(index as usize)?).into()) },
        Value::Zero => zero(ty),
        Value::Undef | Value::Poison => Operand { ty: ty.clone(), value: constant.value.clone() },
        _ => return None,
    };
    Some((item, offset))
}

/// Whether two constants are the same, however each is written.
pub fn is_same_constant(layout: &DataLayout, a: &Operand, b: &Operand) -> bool {
    let is_zero = |operand: &Operand| operand.value == Value::Zero || *operand == zero(&operand.ty);
    let items_agree = |index| {
        let items = item(layout, a, index).zip(item(layout, b, index));
        items.is_some_and(|((a, _), (b, _))| is_same_constant(layout, &a, &b))
    };
    let is_same_value = || is_zero(a) && is_zero(b) || length(&a.ty).is_some_and(|len| (0..len).all(items_agree));
    a == b || a.ty == b.ty && is_same_value()
}

/// What a load of this type finds at an offset in a constant, if that is plain to see.
pub(super) fn part_at(layout: &DataLayout, constant: &Operand, offset: u64, ty: &Type) -> Option<Operand> {
    if offset == 0 && constant.ty == *ty {
        return Some(constant.clone());
    }
    let index = match &constant.ty {
        Type::Array { elem, .. } => offset.checked_div(layout.alloc_size(elem))?,
        Type::Struct(body) => (0..body.fields.len()).rfind(|at| layout.field_offset(body, *at) <= offset)? as u64,
        _ => return None,
    };
    let (item, start) = item(layout, constant, index)?;
    part_at(layout, &item, offset - start, ty)
}

/// The scalars and vectors in a constant, each with its offset, unless there are more than `most`.
pub(super) fn leaves(layout: &DataLayout, constant: &Operand, most: usize) -> Option<Vec<(u64, Operand)>> {
    let (mut found, mut pending) = (Vec::new(), vec![(0, constant.clone())]);
    while let Some((start, part)) = pending.pop() {
        match length(&part.ty) {
            Some(len) if len > most as u64 => return None,
            Some(len) => {
                for index in (0..len).rev() {
                    let (item, offset) = item(layout, &part, index)?;
                    pending.push((start + offset, item));
                }
            }
            None => found.push((start, part)),
        }
        if found.len() + pending.len() > most {
            return None;
        }
    }
    Some(found)
}

/// What a `getelementptr` with constant indices adds to its pointer.
pub fn constant_offset(layout: &DataLayout, source: &Type, indices: &[Operand]) -> Option<i64> {
    let number = |index: &Operand| match (&index.ty, &index.value) {
        (Type::Int(width @ 1..=64), Value::Bits(bits)) => Some((*bits << (64 - width)) as i64 >> (64 - width)),
        (Type::Int(_), Value::Zero) => Some(0),
        _ => None,
    };
    let Some((first, rest)) = indices.split_first() else { return Some(0) };
    let stride = i64::try_from((!source.is_scalable()).then(|| layout.alloc_size(source))?).ok()?;
    let (mut ty, mut total) = (source, number(first)?.checked_mul(stride)?);
    for index in rest {
        let (inner, offset) = item_type(layout, ty, u64::try_from(number(index)?).ok()?)?;
        (ty, total) = (inner, total.checked_add(i64::try_from(offset).ok()?)?);
    }
    Some(total)
}
