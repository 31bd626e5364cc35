//! Checks that attributes suit their types and one another.

use super::typing::{holds_floats, is_pointer};
use super::{Check, ensure};
use crate::{AllocKind, Attr, Attribute, Attrs, DataLayout, Type};

/// At most one attribute of each row may stand in one place.
const EXCLUSIVE: [&[Attribute]; 13] = [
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
    &[
        Attribute::InReg,
        Attribute::ByVal,
        Attribute::InAlloca,
        Attribute::Preallocated,
        Attribute::Nest,
        Attribute::ByRef,
    ],
    &[Attribute::InAlloca, Attribute::ReadOnly],
    &[Attribute::OptNone, Attribute::OptDebug, Attribute::OptSize],
    &[Attribute::OptNone, Attribute::OptDebug, Attribute::MinSize],
    &[Attribute::SanitizeRealtime, Attribute::SanitizeRealtimeBlocking],
    &[Attribute::ImmArg, Attribute::NoUndef],
    &[Attribute::ImmArg, Attribute::NoFpClass],
];

/// At most one parameter may have each of these.
const ON_ONE_PARAMETER: [Attribute; 6] = [
    Attribute::Returned,
    Attribute::StructRet,
    Attribute::Nest,
    Attribute::SwiftSelf,
    Attribute::SwiftAsync,
    Attribute::SwiftError,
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

fn check_value(layout: &DataLayout, attrs: &Attrs, ty: &Type) -> Check {
    let is_ptr = matches!(ty, Type::Ptr(_));
    for attr in &attrs.0 {
        let suits = match attr {
            Attr::Range { width, .. } => *ty.scalar() == Type::Int(*width),
            Attr::Type(Attribute::ElementType, _) | Attr::Captures(_) | Attr::Initializes(_) => is_ptr,
            Attr::Type(keyword, pointee) => {
                ensure!(pointee.is_sized(), "`{keyword}` needs a type with a size");
                let is_passed = *keyword != Attribute::StructRet;
                ensure!(!is_passed || layout.alloc_size(pointee) < 1 << 32, "`{keyword}` needs a type of under 4 GiB");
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

/// The arguments of a function attribute.
fn check_arguments(attr: &Attr) -> Check {
    let valid = match attr {
        Attr::AllocKind(kind) => {
            let action = *kind & (AllocKind::ALLOC | AllocKind::REALLOC | AllocKind::FREE);
            let free_stands_alone = !kind.contains(AllocKind::FREE) || *kind == AllocKind::FREE;
            action.iter().count() == 1
                && free_stands_alone
                && !kind.contains(AllocKind::ZEROED | AllocKind::UNINITIALIZED)
        }
        Attr::Other(Attribute::VScaleRange, bounds) => {
            match bounds.split(',').filter_map(|bound| bound.parse::<u32>().ok()).collect::<Vec<_>>()[..] {
                [least, most] => least.is_power_of_two() && (most == 0 || (most.is_power_of_two() && least <= most)),
                _ => false,
            }
        }
        Attr::Text(key, value) => is_value_of(&key.name, value.as_deref().unwrap_or_default()),
        _ => true,
    };
    ensure!(valid, "the attribute `{attr}` has arguments that it cannot take");
    Ok(())
}

fn is_value_of(key: &str, value: &str) -> bool {
    let is_one_of = |values: &[&str]| values.contains(&value);
    match key {
        "frame-pointer" => is_one_of(&["all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"]),
        "sign-return-address" => is_one_of(&["all", "non-leaf", "none"]),
        "sign-return-address-key" => is_one_of(&["a_key", "b_key"]),
        "warn-stack-size" | "patchable-function-entry" | "patchable-function-prefix" => value.parse::<u32>().is_ok(),
        "denormal-fp-math" | "denormal-fp-math-f32" => {
            value.splitn(2, ',').all(|mode| matches!(mode, "" | "ieee" | "preserve-sign" | "positive-zero" | "dynamic"))
        }
        "less-precise-fpmad"
        | "no-infs-fp-math"
        | "no-nans-fp-math"
        | "no-signed-zeros-fp-math"
        | "no-jump-tables"
        | "no-inline-line-tables"
        | "profile-sample-accurate"
        | "use-sample-profile" => is_one_of(&["", "true", "false"]),
        "alloc-variant-zeroed" => !value.is_empty(),
        _ => true,
    }
}

/// The attributes of a function or a call: its own, its result's, and its parameters'.
pub(super) fn check_attrs<'a>(
    layout: &DataLayout,
    attrs: &Attrs,
    (ret_attrs, ret): (&Attrs, &Type),
    params: impl ExactSizeIterator<Item = (&'a Attrs, &'a Type)> + Clone,
) -> Check {
    check_exclusive(attrs)?;
    attrs.0.iter().try_for_each(check_arguments)?;
    check_value(layout, ret_attrs, ret)?;
    let may_write_arguments =
        !attrs.0.iter().any(|attr| matches!(attr, Attr::Memory(effects) if !effects.argmem.write));
    let mut taken = Vec::new();
    for (index, (attrs, ty)) in params.clone().enumerate() {
        check_value(layout, attrs, ty)?;
        for kind in attrs.0.iter().filter_map(Attr::kind).filter(|kind| ON_ONE_PARAMETER.contains(kind)) {
            ensure!(!taken.contains(&kind), "only one parameter can be `{kind}`");
            taken.push(kind);
        }
        ensure!(may_write_arguments || !attrs.has(Attribute::Writable), "`writable` needs `memory(argmem: write)`");
        ensure!(
            index < 2 || attrs.ty(Attribute::StructRet).is_none(),
            "`sret` must be on the first or second parameter"
        );
        ensure!(
            index + 1 == params.len() || attrs.ty(Attribute::InAlloca).is_none(),
            "`inalloca` must be on the last parameter"
        );
        if attrs.has(Attribute::Returned) {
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
