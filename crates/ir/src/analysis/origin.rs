//! What each pointer is based on, as far as the text of the function shows.

use crate::{CastOp, Function, Inst, Op, Operand, Type, Value};

/// The things that a pointer may be based on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// One bit for each of the first 64 parameters.
    pub parameters: u64,
    pub global: bool,
    pub stack: bool,
    /// Loaded, returned by a call or made from an integer: it may be based on anything.
    pub unknown: bool,
}

impl Origin {
    pub const UNKNOWN: Origin = Origin { parameters: 0, global: false, stack: false, unknown: true };

    pub fn union(self, other: Origin) -> Origin {
        Origin {
            parameters: self.parameters | other.parameters,
            global: self.global || other.global,
            stack: self.stack || other.stack,
            unknown: self.unknown || other.unknown,
        }
    }
}

/// Whether an instruction is an intrinsic whose result is based on its first argument.
fn passes_pointer_on(inst: &Inst) -> bool {
    use crate::Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup, ThreadLocalAddress};
    let passes_on =
        matches!(inst.intrinsic(), Some(PtrMask | ThreadLocalAddress | LaunderInvariantGroup | StripInvariantGroup));
    passes_on && !inst.operands.is_empty()
}

pub struct Origins(Vec<Origin>);

impl Origins {
    pub fn new(function: &Function) -> Origins {
        let mut origins = Origins(vec![Origin::default(); function.values.len()]);
        for index in 0..function.param_attrs.len() {
            let bit = 1u64.checked_shl(index as u32);
            origins.0[index] = bit.map_or(Origin::UNKNOWN, |parameters| Origin { parameters, ..Origin::default() });
        }
        let mut changed = true;
        while changed {
            changed = false;
            for inst in function.blocks.iter().flat_map(|block| &block.insts) {
                let Some(result) = inst.result.filter(|_| matches!(inst.ty.scalar(), Type::Ptr(_))) else { continue };
                let pointers = inst.operands.iter().filter(|operand| matches!(operand.ty.scalar(), Type::Ptr(_)));
                let origin = match inst.op {
                    Op::Alloca { .. } => Origin { stack: true, ..Origin::default() },
                    Op::GetElementPtr { .. }
                    | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _)
                    | Op::Select(_)
                    | Op::Phi(_)
                    | Op::Freeze
                    | Op::InsertElement
                    | Op::ExtractElement
                    | Op::ShuffleVector => pointers.fold(Origin::default(), |all, next| all.union(origins.of(next))),
                    _ if passes_pointer_on(inst) => origins.of(&inst.operands[0]),
                    _ => Origin::UNKNOWN,
                };
                changed |= std::mem::replace(&mut origins.0[result.0 as usize], origin) != origin;
            }
        }
        origins
    }

    pub fn of(&self, pointer: &Operand) -> Origin {
        match &pointer.value {
            Value::Local(value) if matches!(pointer.ty.scalar(), Type::Ptr(_)) => self.0[value.0 as usize],
            Value::Global(_) => Origin { global: true, ..Origin::default() },
            Value::Expr(expr) if matches!(expr.op, Op::GetElementPtr { .. }) => self.of(&expr.operands[0]),
            Value::Undef | Value::Poison => Origin::default(),
            _ => Origin::UNKNOWN,
        }
    }
}
