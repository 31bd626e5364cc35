//! A variable holds its initialiser where the scenario gives it nothing else.

use super::scenario::{Byte, Scalar, Scenario};
use llrefine_ir::{DataLayout, Module, Operand, Type, Value, global_name};
use llrefine_num::Bits;

/// Larger variables start as zeros.
const MAX_BYTES: u64 = 1 << 16;

pub fn add_initialisers(scenario: &mut Scenario, module: &Module) {
    for global in module.globals.iter().filter(|global| !global.constant) {
        let Some(init) = global.init.as_ref().filter(|init| module.layout.alloc_size(&init.ty) <= MAX_BYTES) else {
            continue;
        };
        each_scalar(&module.layout, init, 0, &mut |of, offset, size| {
            for index in 0..size {
                let place = (global_name(&global.name), offset as i64 + i64::from(index));
                scenario.memory.entry((0, place)).or_insert_with(|| Byte { of: of.clone(), index, size });
            }
        });
    }
}

/// Visits the numbers and the addresses of globals, each with its offset and size.
fn each_scalar(layout: &DataLayout, constant: &Operand, offset: u64, visit: &mut impl FnMut(Scalar, u64, u32)) {
    let size = layout.store_size(&constant.ty) as u32;
    match (&constant.value, &constant.ty) {
        (Value::Bits(bits), _) => visit(Scalar::Number(Bits::new(64, *bits)), offset, size),
        (Value::WideBits(bits), _) => visit(Scalar::Number(Bits::from_big(size * 8, bits)), offset, size),
        (Value::Global(name), _) => visit(Scalar::Pointer((global_name(name), 0)), offset, size),
        (Value::Bytes(bytes), _) => (offset..)
            .zip(bytes.iter())
            .for_each(|(at, byte)| visit(Scalar::Number(Bits::new(8, (*byte).into())), at, 1)),
        (Value::Splat(lane), Type::Vector { len, .. }) => (0..u64::from(*len))
            .for_each(|at| each_scalar(layout, lane, offset + at * layout.alloc_size(&lane.ty), visit)),
        (Value::Aggregate(parts), ty) => {
            for (at, part) in parts.iter().enumerate() {
                let within = if let Type::Struct(body) = ty {
                    layout.field_offset(body, at)
                } else {
                    at as u64 * layout.alloc_size(&part.ty)
                };
                each_scalar(layout, part, offset + within, visit);
            }
        }
        _ => {}
    }
}
