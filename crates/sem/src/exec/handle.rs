//! Tokens and target extension types. No instruction looks into such a value, so it is a number that is passed on.

use crate::exec::{Exec, Res};
use llrefine_ir::edit::callee;
use llrefine_ir::{Inst, Intrinsic, Op, Type};

fn has_extension_type(ty: &Type) -> bool {
    match ty {
        Type::Vector { elem, .. } | Type::Array { elem, .. } => has_extension_type(elem),
        Type::Struct(body) => body.fields.iter().any(has_extension_type),
        _ => matches!(ty, Type::Other(_)),
    }
}

impl Exec<'_, '_> {
    /// Refuses an instruction that needs the layout of such a type, or that gives a token a meaning of its own, as the
    /// intrinsics of coroutines and statepoints do.
    pub(super) fn check_handles(&self, inst: &Inst) -> Res<()> {
        let types = || inst.operands.iter().map(|operand| &operand.ty).chain([&inst.ty]);
        let refused = match &inst.op {
            Op::Alloca { allocated: ty, .. } | Op::GetElementPtr { source: ty, .. } => {
                Some(ty).filter(|ty| has_extension_type(ty))
            }
            Op::Load(_) | Op::Store(_) | Op::Cast(..) | Op::VaArg => types().find(|ty| has_extension_type(ty)),
            Op::Call(_) | Op::Invoke(_) if callee(inst).is_some_and(Intrinsic::reserves) => {
                types().find(|ty| **ty == Type::Token).filter(|_| inst.intrinsic() != Some(Intrinsic::Convergence))
            }
            _ => None,
        };
        refused.map_or(Ok(()), |ty| self.unsupported(format!("`{}` with the type `{ty}`", inst.op.keyword())))
    }
}
