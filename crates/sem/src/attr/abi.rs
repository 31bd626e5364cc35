//! How a function is called: the attributes and properties that both sides must have alike.

use super::Rule;
use super::rule;
use crate::call::Site;
use crate::exec::Exec;
use llrefine_ir::{Attr, Attribute, Attrs, Class, DataLayout, Function, Linkage, SymbolExtra};
use llrefine_ir::{Inst, StringAttribute};
use llrefine_term::Term;
use std::collections::BTreeSet;

const EXTENSIONS: [Attribute; 2] = [Attribute::ZeroExt, Attribute::SignExt];

/// All that a list of attributes says of how a value is passed, or a function called. A type counts by its size.
pub fn passing(layout: &DataLayout, attrs: &Attrs) -> BTreeSet<String> {
    use Attribute::{ByRef, ByVal, ElementType, InAlloca, Preallocated, StructRet};
    let describe = |attr: &Attr| match (attr, attr.class()) {
        (Attr::Type(kind @ (ByVal | Preallocated), ty), _) => {
            Some(format!("{kind} {} {}", layout.alloc_size(ty), attrs.int(Attribute::Align).unwrap_or(0)))
        }
        (Attr::Type(kind @ (ByRef | InAlloca | StructRet | ElementType), ty), _) => {
            Some(format!("{kind} {}", layout.alloc_size(ty)))
        }
        (_, Class::MustMatch | Class::Unlisted) => Some(attr.to_string()),
        (_, Class::Ignored | Class::Modelled | Class::Opaque) => None,
    };
    attrs.0.iter().filter_map(describe).collect()
}

/// Whether a value that is passed as `giver` says can be taken as `taker` says. The taker need not rely on an extension.
fn suits(layout: &DataLayout, giver: &Attrs, taker: &Attrs) -> bool {
    let placement = |attrs: &Attrs| {
        let is_extension =
            |attr: &&Attr| matches!(attr, Attr::Flag(kind) if EXTENSIONS.contains(kind) || *kind == Attribute::NoExt);
        passing(
            layout,
            &Attrs(
                attrs.0.iter().filter(|attr| !is_extension(attr) && attr.class() != Class::Unlisted).cloned().collect(),
            ),
        )
    };
    giver == taker
        || placement(giver) == placement(taker) && EXTENSIONS.iter().all(|kind| giver.has(*kind) || !taker.has(*kind))
}

/// LangRef "Parameter Attributes": those of the ABI must stand both at a call and at the definition that it calls.
pub(crate) fn keep_passing_alike(x: &mut Exec, site: Site) {
    let Some(callee) = site.callee.filter(|callee| !callee.is_declaration()) else { return };
    let places = |attrs: &Attrs| {
        let is_placing = |attr: &&Attr| matches!(attr, Attr::Type(..)) || attr.kind() == Some(Attribute::InReg);
        attrs.0.iter().filter(is_placing).filter_map(Attr::kind).collect::<Vec<_>>()
    };
    for (at, (given, taken)) in site.call.arg_attrs.iter().zip(&callee.param_attrs).enumerate() {
        let (given, taken) = (places(given), places(taken));
        for kind in given.iter().chain(&taken).filter(|kind| !given.contains(kind) || !taken.contains(kind)) {
            rule::perhaps_undefined_if(x, Term::TRUE, Rule::PassedOtherwise(*kind, callee.name.clone(), at), &[]);
        }
    }
}

/// The target may not expect more of its callers than the source does, nor give them less.
pub(super) fn keep_calling_convention(x: &mut Exec) {
    let (layout, source) = (&x.module.layout, x.source.function);
    // The signature is compared before anything is encoded, and `linkage` and the rest do not bear on a call.
    let Function {
        name: _,
        linkage: _,
        unnamed_addr: _,
        address_space,
        convention,
        signature: _,
        attrs,
        ret_attrs,
        param_attrs,
        align: _,
        personality: _,
        values: _,
        blocks: _,
        span: _,
        extra,
    } = x.target.function;
    let parameters = || source.param_attrs.iter().zip(param_attrs);
    let is_called_alike = source.convention == *convention
        && suits(layout, ret_attrs, &source.ret_attrs)
        && parameters().all(|(old, new)| suits(layout, old, new));
    if !is_called_alike && matches!(source.linkage, Linkage::Internal | Linkage::Private) {
        x.w.assume("the callers follow the function's new calling convention");
    } else if !is_called_alike {
        x.undefined_if(
            Term::TRUE,
            "the function is not called as its callers expect: its convention or an ABI attribute changes",
        );
    }

    let unlisted =
        |attrs: &'_ Attrs| attrs.0.iter().filter(|attr| attr.class() == Class::Unlisted).cloned().collect::<Vec<_>>();
    let SymbolExtra { gc, prefix, prologue, .. } = &source.extra;
    // The inliner gives a caller the collector of its callee.
    let is_compiled_alike = source.address_space == *address_space
        && passing(layout, &source.attrs) == passing(layout, attrs)
        && parameters().chain([(&source.ret_attrs, ret_attrs)]).all(|(old, new)| unlisted(old) == unlisted(new))
        && (gc.is_none() || *gc == extra.gc)
        && (prefix, prologue) == (&extra.prefix, &extra.prologue)
        && !drops_a_restraint(x);
    rule::perhaps_undefined_if(x, x.w.t.bool(!is_compiled_alike), Rule::ChangedHead, &[]);
}

/// Whether the target has lost an attribute that keeps later passes, or its callers, from assuming something.
fn drops_a_restraint(x: &Exec) -> bool {
    let (source, target) = (x.source.function, x.target.function);
    let calls_convergent = |inst: &Inst| {
        let callee = llrefine_ir::edit::callee(inst).and_then(|name| x.target.module.function(name));
        let is_marked_at_the_call = inst.call().is_some_and(|call| call.attrs.has(Attribute::Convergent));
        callee.map_or(is_marked_at_the_call, |callee| {
            callee.name != target.name && callee.attrs.has(Attribute::Convergent)
        })
    };
    let restrains = |attr: &&Attr| match attr {
        Attr::Text(key, _) => key.is(StringAttribute::NoBuiltins) || key.is(StringAttribute::NoBuiltinNamed),
        Attr::Flag(Attribute::Convergent) => llrefine_ir::edit::insts(target).any(calls_convergent),
        other => other.kind() == Some(Attribute::StrictFp),
    };
    source.attrs.0.iter().filter(|attr| !target.attrs.0.contains(attr)).any(|attr| restrains(&attr))
}
