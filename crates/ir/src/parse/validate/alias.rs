//! Checks the metadata of alias analysis: scopes, and type-based access tags.

use super::metadata::{integer, items};
use crate::parse::limits::MAX_NESTING;
use crate::{Metadata, Module};

/// LangRef "'noalias' and 'alias.scope' Metadata".
pub(super) fn check_scope_list(module: &Module, list: &Metadata) -> bool {
    // A scope or a domain starts with itself or with a name, and may end with a description.
    let is_named = |node: &Metadata, parts: usize| {
        items(module, node).is_some_and(|items| {
            let has_identity = items.first().is_some_and(|first| first == node || matches!(first, Metadata::String(_)));
            has_identity && matches!(items.get(parts..), Some([] | [Metadata::String(_)]))
        })
    };
    let is_scope = |scope| is_named(scope, 2) && items(module, scope).is_some_and(|parts| is_named(&parts[1], 1));
    items(module, list).is_some_and(|scopes| scopes.iter().all(is_scope))
}

/// LangRef "'tbaa' Metadata": from the base type, the offset leads field by field to the access type.
pub(super) fn check_access_tag(module: &Module, tag: &[Metadata]) -> bool {
    let [base, access, offset, flags @ ..] = tag else { return false };
    let (Some(access_type), Some(mut offset)) = (items(module, access), integer(offset)) else { return false };
    // In the format with sizes, which LangRef does not describe, a type starts with its parent.
    if access_type.len() >= 3 && items(module, &access_type[0]).is_some() {
        return true;
    }
    let (mut node, mut saw_access) = (base, false);
    for _ in 0..MAX_NESTING {
        let Some(ty) = items(module, node) else { return false };
        let is_access = ty == access_type;
        if is_access && offset != 0 {
            return false;
        }
        saw_access |= is_access;
        // A scalar type is laid out like a struct whose one field is its parent.
        let fields = ty.get(1..).unwrap_or_default().chunks(2);
        let mut fields = fields.map(|field| (&field[0], field.get(1).map_or(Some(0), integer)));
        match fields.rfind(|(_, start)| start.is_none_or(|start| start <= offset)) {
            Some((field, Some(start))) => (node, offset) = (field, offset - start),
            Some((_, None)) => return false,
            None => return ty.len() < 2 && saw_access && flags.len() <= 1 && flags.iter().all(is_flag),
        }
    }
    false
}

fn is_flag(item: &Metadata) -> bool {
    matches!(integer(item), Some(0 | 1))
}
