//! Alias metadata: which pairs of accesses `!tbaa`, `!alias.scope` and `!noalias` forbid to overlap.

use super::Origin;
use crate::{Function, Inst, Metadata, MetadataId, MetadataKind, Module, Name, Operand, Value};
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// Tells scopes of one module apart.
    pub id: Option<MetadataId>,
    pub domain: Option<MetadataId>,
    /// The function whose `noalias` parameter it stands for, if it is in no metadata. That is then its domain.
    pub function: Option<Name>,
    /// A guess at what it is called in another module. Scopes with no name share one.
    pub name: String,
}

fn items<'a>(module: &'a Module, node: &'a Metadata) -> &'a [Metadata] {
    if let Metadata::Tuple { items, .. } = module.node(node) { items } else { &[] }
}

fn id(node: &Metadata) -> Option<MetadataId> {
    if let Metadata::Ref(id) = node { Some(*id) } else { None }
}

fn text(items: &[Metadata]) -> String {
    let strings = items.iter().filter_map(|item| if let Metadata::String(text) = item { Some(text) } else { None });
    strings.map(|text| String::from_utf8_lossy(text)).collect()
}

/// A node with a name is one scope with every other node of the same contents, however often the text repeats it.
fn scope_id(module: &Module, node: &Metadata) -> Option<MetadataId> {
    let own = module.node(node);
    let Metadata::Tuple { distinct: false, items } = own else { return id(node) };
    let is_named = matches!(items.first(), Some(Metadata::String(_)));
    let twins = || module.metadata.iter().filter(|(_, other)| *other == own).map(|(id, _)| *id).min();
    is_named.then(twins).flatten().or(id(node))
}

pub fn scopes_in(module: &Module, list: &Metadata) -> Vec<Scope> {
    let scope = |node: &Metadata| {
        let parts = items(module, node);
        let domain = parts.get(1).and_then(|domain| scope_id(module, domain));
        Scope { id: scope_id(module, node), domain, function: None, name: text(parts) }
    };
    items(module, list).iter().map(scope).collect()
}

/// The scopes that stand for these `noalias` parameters of a function, a bit for each. They are named as the inliner's are.
pub fn scopes_of_parameters(function: &Function, parameters: u64) -> Vec<Scope> {
    let scope = |at: usize| {
        let own = &function.values[at].name;
        let name = if crate::is_numbered(own) { format!("argument {at}") } else { format!("%{own}") };
        Scope {
            id: None,
            domain: None,
            function: Some(function.name.clone()),
            name: format!("{}: {name}", function.name),
        }
    };
    (0..function.signature.params.len()).filter(|at| parameters & Origin::bit(*at) != 0).map(scope).collect()
}

/// The scopes that an instruction's metadata of this kind lists.
fn scopes(module: &Module, inst: &Inst, kind: MetadataKind) -> Vec<Scope> {
    inst.attachment(kind).map(|list| scopes_in(module, list)).unwrap_or_default()
}

/// What an access's metadata says of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AliasTags {
    pub within: Vec<Scope>,
    pub apart_from: Vec<Scope>,
    /// Each type, with the offset in it, from the base type through the fields to the root.
    path: Vec<(String, u64)>,
    /// The type accessed, and its ancestors.
    ancestry: Vec<String>,
}

fn number(node: Option<&Metadata>) -> u64 {
    if let Some(Metadata::Value(Operand { value: Value::Bits(number), .. })) = node { *number } else { 0 }
}

/// A name that tells types apart across modules: their own, and a digest of their whole structure.
fn type_name(module: &Module, node: &Metadata, digests: &mut FxHashMap<MetadataId, u64>) -> String {
    format!("{}#{:x}", text(items(module, node)), digest(module, node, digests, 0))
}

fn digest(module: &Module, node: &Metadata, known: &mut FxHashMap<MetadataId, u64>, depth: u32) -> u64 {
    /// No type is nested so deeply, unless its nodes form a cycle.
    const DEEPEST: u32 = 256;
    let Some(id) = id(node).filter(|_| depth < DEEPEST) else { return number(Some(node)) };
    if let Some(digest) = known.get(&id) {
        return *digest;
    }
    known.insert(id, 0);
    let (parts, mut hasher) = (items(module, node), DefaultHasher::new());
    (text(parts), matches!(module.node(node), Metadata::Tuple { distinct: true, .. })).hash(&mut hasher);
    parts.iter().for_each(|part| digest(module, part, known, depth + 1).hash(&mut hasher));
    known.insert(id, hasher.finish());
    hasher.finish()
}

/// Whether a tbaa tag is in a format that [`AliasTags`] does not read, such as that of `-new-struct-path-tbaa`.
pub fn has_unread_type_tag(module: &Module, tag: &Metadata) -> bool {
    let base = items(module, tag).first().filter(|base| matches!(base, Metadata::Ref(_))).unwrap_or(tag);
    !matches!(items(module, base).first(), Some(Metadata::String(_)))
}

/// Follows a type down to the field at `offset`, and on through its parents.
fn descend(module: &Module, node: &Metadata, mut offset: u64) -> Vec<(String, u64)> {
    let (mut path, mut digests) = (Vec::new(), FxHashMap::default());
    let mut next = Some(node);
    while let Some(node) = next.filter(|_| path.len() < 64) {
        path.push((type_name(module, node, &mut digests), offset));
        let fields = items(module, node).get(1..).unwrap_or_default().chunks(2);
        let field = fields.take_while(|field| number(field.get(1)) <= offset).last();
        offset -= field.map_or(0, |field| number(field.get(1)));
        next = field.map(|field| &field[0]).filter(|node| !items(module, node).is_empty());
    }
    path
}

/// LangRef "tbaa.struct Metadata": the bytes and the tag of each field that a copy reads and writes.
pub fn copied_fields<'a>(module: &'a Module, inst: &'a Inst) -> impl Iterator<Item = (Range<u64>, &'a Metadata)> {
    let list = inst.attachment(MetadataKind::TbaaStruct).filter(|_| inst.call().is_some());
    list.map_or(&[][..], |list| items(module, list)).chunks_exact(3).map(|field| {
        let start = number(field.first());
        (start..start.saturating_add(number(field.get(1))), &field[2])
    })
}

/// LangRef "invariant.load", and a tbaa tag's constant flag: whether an access promises that its place never changes.
pub fn is_constant_place(module: &Module, inst: &Inst) -> bool {
    let flag = |tag| match items(module, tag) {
        [Metadata::Ref(_), _, _, flag] => number(Some(flag)) == 1,
        _ => false,
    };
    inst.attachment(MetadataKind::InvariantLoad).is_some() || inst.attachment(MetadataKind::Tbaa).is_some_and(flag)
}

impl AliasTags {
    /// `field` is the tag of the part that is accessed, if that has one of its own.
    pub fn of(module: &Module, inst: &Inst, field: Option<&Metadata>) -> AliasTags {
        let mut tags = AliasTags {
            within: scopes(module, inst, MetadataKind::AliasScope),
            apart_from: scopes(module, inst, MetadataKind::NoAlias),
            ..AliasTags::default()
        };
        if let Some(tag) = field.or(inst.attachment(MetadataKind::Tbaa)) {
            let (base, accessed, offset) = match items(module, tag) {
                [base @ Metadata::Ref(_), accessed, rest @ ..] => (base, accessed, number(rest.first())),
                _ => (tag, tag, 0),
            };
            if matches!(items(module, base).first(), Some(Metadata::String(_))) {
                tags.path = descend(module, base, offset);
                tags.ancestry = descend(module, accessed, 0).into_iter().map(|(name, _)| name).collect();
            }
        }
        tags
    }

    /// Adds the scopes of a call that the access is part of.
    pub fn inherit(&mut self, module: &Module, call: &Inst) {
        self.within.extend(scopes(module, call, MetadataKind::AliasScope));
        self.apart_from.extend(scopes(module, call, MetadataKind::NoAlias));
    }

    /// LangRef "noalias": while a function runs, what is based on one of these parameters is apart from what is not.
    pub fn add_parameters(&mut self, function: &Function, exclusive: u64, origin: Origin) {
        let is_of_those_alone = origin == Origin { parameters: origin.parameters & exclusive, ..Origin::default() };
        self.within.extend(scopes_of_parameters(function, if is_of_those_alone { origin.parameters } else { 0 }));
        self.apart_from.extend(scopes_of_parameters(function, exclusive & !origin.parameters));
    }

    /// A name for its tbaa tag that is the same in another module, if it has such a tag.
    pub fn type_key(&self) -> Option<String> {
        self.path.first().map(|(base, offset)| format!("{base}+{offset}"))
    }

    /// Whether every tbaa tag that conflicts with `other`'s conflicts with this one too.
    pub fn type_is_as_strict_as(&self, other: &AliasTags) -> bool {
        let Some(theirs) = other.path.first() else { return true };
        let is_whole_type = theirs.0 == other.ancestry[0];
        self.path.contains(theirs) || is_whole_type && self.path.iter().any(|(name, _)| *name == theirs.0)
    }

    pub fn is_empty(&self) -> bool {
        *self == AliasTags::default()
    }

    /// A guess at whether these are the same tags in another module.
    pub fn resembles(&self, other: &AliasTags) -> bool {
        let same = |a: &[Scope], b: &[Scope]| a.iter().map(|it| &it.name).eq(b.iter().map(|it| &it.name));
        self.path == other.path && same(&self.within, &other.within) && same(&self.apart_from, &other.apart_from)
    }

    /// LangRef "tbaa Metadata": under one root, two tags alias only if one's path passes through the other's base
    /// type at the same offset, or the other accesses a whole type that lies on that path.
    pub fn types_conflict(&self, other: &AliasTags) -> bool {
        let holds = |outer: &AliasTags, inner: &AliasTags| {
            outer.path.contains(&inner.path[0])
                || (inner.path[0].0 == inner.ancestry[0]
                    && outer.path.iter().any(|(name, _)| *name == inner.ancestry[0]))
        };
        let same_root =
            !self.path.is_empty() && !other.path.is_empty() && self.ancestry.last() == other.ancestry.last();
        same_root && !holds(self, other) && !holds(other, self)
    }

    /// LangRef "noalias and alias.scope Metadata": the scopes by which `self` is promised to be apart from `other`.
    /// In some domain, `other` lists every scope that `self` is within.
    pub fn separating_scopes(&self, other: &AliasTags) -> Option<Vec<&Scope>> {
        self.within.iter().find_map(|scope| {
            let in_domain: Vec<&Scope> = self
                .within
                .iter()
                .filter(|each| (each.domain, &each.function) == (scope.domain, &scope.function))
                .collect();
            in_domain.iter().all(|each| other.apart_from.contains(each)).then_some(in_domain)
        })
    }

    pub fn scopes_conflict(&self, other: &AliasTags) -> bool {
        self.separating_scopes(other).is_some() || other.separating_scopes(self).is_some()
    }
}
