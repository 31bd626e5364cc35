//! Checks that attributes suit their types and one another.

use super::typing::{holds_floats, is_pointer};
use super::{Check, ensure};
use crate::{Attr, Attribute, Attrs, Type};

/// At most one attribute of each row may stand in one place.
const EXCLUSIVE: [&[Attribute]; 6] = [
    &[
        Attribute::ByVal,
        Attribute::InAlloca,
        Attribute::Preallocated,
        Attribute::StructRet,
        Attribute::Nest,
        Attribute::ByRef,
    ],
    &[Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly],
    &[Attribute::SignExt, Attribute::ZeroExt, Attribute::NoExt],
    &[Attribute::NoInline, Attribute::AlwaysInline],
    &[Attribute::Writable, Attribute::ReadOnly, Attribute::ReadNone],
    &[Attribute::StructRet, Attribute::Returned],
];

fn check_exclusive(attrs: &Attrs) -> Check {
    for row in EXCLUSIVE.iter().take_while(|_| attrs.0.len() > 1) {
        let mut present = attrs.0.iter().filter_map(Attr::kind).filter(|keyword| row.contains(keyword));
        if let (Some(a), Some(b)) = (present.next(), present.next()) {
            return Err(format!("the attributes `{a}` and `{b}` cannot stand together"));
        }
    }
    Ok(())
}

fn check_value(attrs: &Attrs, ty: &Type) -> Check {
    let is_ptr = matches!(ty, Type::Ptr(_));
    for attr in &attrs.0 {
        let suits = match attr {
            Attr::Range { width, .. } => *ty.scalar() == Type::Int(*width),
            Attr::Type(Attribute::ElementType, _) | Attr::Captures(_) | Attr::Initializes(_) => is_ptr,
            Attr::Type(keyword, pointee) => {
                ensure!(pointee.is_sized(), "`{keyword}` needs a type with a size");
                is_ptr
            }
            Attr::Int(Attribute::NoFpClass, _) => holds_floats(ty),
            Attr::Int(Attribute::Align, _) => is_pointer(ty),
            Attr::Int(Attribute::Dereferenceable | Attribute::DereferenceableOrNull, _) => is_ptr,
            Attr::Flag(Attribute::SignExt | Attribute::ZeroExt | Attribute::AllocAlign) => matches!(ty, Type::Int(_)),
            Attr::Flag(
                Attribute::NoAlias
                | Attribute::NonNull
                | Attribute::ReadNone
                | Attribute::ReadOnly
                | Attribute::Nest
                | Attribute::SwiftError
                | Attribute::AllocPtr,
            ) => is_ptr,
            Attr::Flag(Attribute::Writable | Attribute::DeadOnUnwind | Attribute::DeadOnReturn) => is_ptr,
            Attr::Flag(Attribute::NoUndef) => *ty != Type::Void,
            _ => true,
        };
        ensure!(suits, "the attribute `{}` does not apply to `{ty}`", attr.keyword());
    }
    check_exclusive(attrs)
}

/// The attributes of a function or a call: its own, its result's, and its parameters'.
pub(super) fn check_attrs<'a>(
    attrs: &Attrs,
    (ret_attrs, ret): (&Attrs, &Type),
    params: impl ExactSizeIterator<Item = (&'a Attrs, &'a Type)> + Clone,
) -> Check {
    check_exclusive(attrs)?;
    check_value(ret_attrs, ret)?;
    let mut returned = false;
    for (index, (attrs, ty)) in params.clone().enumerate() {
        check_value(attrs, ty)?;
        ensure!(
            index < 2 || attrs.ty(Attribute::StructRet).is_none(),
            "`sret` must be on the first or second parameter"
        );
        ensure!(
            index + 1 == params.len() || attrs.ty(Attribute::InAlloca).is_none(),
            "`inalloca` must be on the last parameter"
        );
        if attrs.has(Attribute::Returned) {
            ensure!(!std::mem::replace(&mut returned, true), "only one parameter can be `returned`");
            let both_vectors = matches!((ty, ret), (Type::Vector { .. }, Type::Vector { .. }));
            ensure!(ty == ret || both_vectors, "a `returned` parameter must have the result's type");
        }
    }
    for attr in &attrs.0 {
        if let Attr::AllocSize(size, count) = *attr {
            let is_integer = |index: u32| matches!(params.clone().nth(index as usize), Some((_, Type::Int(_))));
            ensure!(is_integer(size) && count.is_none_or(is_integer), "`allocsize` must name integer parameters");
        }
    }
    Ok(())
}
