//! One call, with all that is promised of it: at the call, by the callee's declaration, and by its name.

use crate::attr;
use crate::attr::passing;
use crate::exec::Exec;
use crate::library::Implied;
use llrefine_ir::{Attr, Attribute, Attrs, Bundle, BundleTag, Call, Function, Inst, Intrinsic, Linkage, Tail, Value};
use std::fmt::Write;

/// A call, with what is known of its callee.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub inst: &'a Inst,
    pub call: &'a Call,
    /// The callee, if it is named and has the call's type.
    pub callee: Option<&'a Function>,
    pub intrinsic: Option<Intrinsic>,
    /// The attributes that the callee has by its name.
    pub implied: Option<&'static Implied>,
}

impl<'a> Site<'a> {
    pub fn name(&self) -> &'a str {
        self.callee.map_or("", |callee| &callee.name)
    }

    pub fn attrs(&self) -> impl Iterator<Item = &'a Attr> + use<'a> {
        let declared = self.callee.map(|callee| &callee.attrs).into_iter().chain(self.implied.map(|it| &it.attrs));
        self.call.attrs.0.iter().chain(declared.flat_map(|attrs| &attrs.0))
    }

    pub fn has(&self, flag: Attribute) -> bool {
        self.attrs().any(|attr| attr.kind() == Some(flag))
    }

    pub fn argument_attrs(&self, at: usize) -> Attrs {
        let declared = self.callee.and_then(|callee| callee.param_attrs.get(at));
        merged([self.call.arg_attrs.get(at), declared, self.implied.and_then(|implied| implied.params.get(at))])
    }

    pub fn result_attrs(&self) -> Attrs {
        merged([Some(&self.call.ret_attrs), self.callee.map(|it| &it.ret_attrs), self.implied.map(|it| &it.result)])
    }

    /// The bundles that the callee can tell. `funclet` only says where the call stands.
    pub fn bundles(&self) -> impl Iterator<Item = &'a Bundle> + use<'a> {
        self.call.bundles.iter().filter(|bundle| !bundle.tag.is(BundleTag::Funclet))
    }

    /// Whether a bundle may add to what the callee does. Those that only place the call do not.
    pub fn has_bundles(&self) -> bool {
        let only_places =
            |bundle: &Bundle| bundle.tag.is(BundleTag::Funclet) || bundle.tag.is(BundleTag::ConvergenceControl);
        !self.call.bundles.iter().all(only_places)
    }
}

fn merged(lists: [Option<&Attrs>; 3]) -> Attrs {
    Attrs(lists.into_iter().flatten().flat_map(|attrs| attrs.0.iter().cloned()).collect())
}

/// What must be the same in two calls for them to be one event. The callee and the arguments are compared as values.
pub(super) fn call_shape<'a>(x: &Exec<'a, '_>, site: Site<'a>) -> String {
    // Flags and the modelled attributes are promises, which each side is held to by itself.
    let Call { callee, signature, tail, convention, flags: _, attrs, ret_attrs: _, arg_attrs: _, bundles: _ } =
        site.call;
    let layout = &x.module.layout;
    // Only its own module calls an internal function, so the target may change the convention of both together.
    let is_internal = |callee: &&Function| matches!(callee.linkage, Linkage::Internal | Linkage::Private);
    let agreed = site.callee.filter(|callee| is_internal(callee) && callee.convention == *convention);
    let old = agreed.and_then(|callee| x.source.module.function(&callee.name)).filter(is_internal);
    let mut shape = format!("{:?} {}", old.map_or(convention, |old| &old.convention), signature.ret);
    if signature.variadic {
        let _ = write!(shape, " {} fixed", signature.params.len());
    }
    // A call in a followed body is the function's last only if the calls that lead to it are.
    let is_last = |call: &Inst| call.call().is_some_and(|call| call.tail == Tail::MustTail);
    if *tail == Tail::MustTail && x.frames.iter().filter_map(|frame| frame.call).all(is_last) {
        shape += " musttail";
    }
    if let Value::Asm(asm) = &callee.value {
        let _ = write!(shape, " {asm:?}");
    }
    let mut own = passing(layout, attrs);
    own.extend(site.has(Attribute::ReturnsTwice).then(|| Attribute::ReturnsTwice.to_string()));
    own.extend(site.result_attrs().has(Attribute::InReg).then(|| Attribute::InReg.to_string()));
    own.iter().for_each(|attr| _ = write!(shape, " {attr}"));
    for (at, operand) in site.inst.operands.iter().enumerate() {
        let _ = write!(shape, ", {}", operand.ty);
        if let Value::Metadata(metadata) = &operand.value {
            shape += &attr::describe(x, metadata);
        }
        passing(layout, &site.argument_attrs(at)).iter().for_each(|attr| _ = write!(shape, " {attr}"));
    }
    for Bundle { tag, operands } in site.bundles() {
        let _ = write!(shape, " [{tag}]");
        operands.iter().for_each(|operand| _ = write!(shape, " {}", operand.ty));
    }
    shape
}
