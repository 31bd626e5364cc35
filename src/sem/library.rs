//! The C library.

use super::call::Site;
use super::exec::{Exec, Guide, Res};
use super::lane::Val;
use super::pure::Intrinsic;
use crate::ir::Inst;

impl<'a> Exec<'a, '_> {
    pub(super) fn library_function(
        &mut self,
        _guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Val],
    ) -> Res<Option<Val>> {
        let builtin = !site.has("nobuiltin") || site.call.attrs.has("builtin");
        if !self.w.precision.library || !builtin || !site.callee.is_some_and(|callee| callee.is_declaration()) {
            return Ok(None);
        }
        let Some(op) = Intrinsic::for_library(site.name(), &site.call.signature) else { return Ok(None) };
        if op.may_set_errno {
            self.w.assume("math functions leave `errno` alone");
        }
        self.apply_pure(op.intrinsic, site.call.flags, &site.inst.ty, &site.inst.operands, args).map(Some)
    }

    pub(super) fn va_arg(&mut self, _inst: &'a Inst) -> Res<Val> {
        self.unsupported("`va_arg`")
    }
}
