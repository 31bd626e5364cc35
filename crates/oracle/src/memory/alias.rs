//! The rules on pairs of accesses to one byte: `noalias`, `!tbaa`, alias scopes and invariance.

use super::access::{Access, Place};
use super::{Byte, Cell, LoanId, ObjectId};
use crate::constant::{items, number};
use crate::machine::Machine;
use crate::stop::{Rule, Step};
use crate::value::Scalar;
use llrefine_ir::{Attribute, Inst, Metadata, MetadataKind, Module};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// No chain of type descriptors is followed further than this.
const DEEPEST_TYPE: usize = 32;

/// The alias metadata of an instruction.
#[derive(Default, PartialEq)]
pub struct Tags {
    tbaa: Option<TypeTag>,
    /// Each scope with its domain.
    scopes: Vec<(Metadata, Metadata)>,
    noalias: Vec<(Metadata, Metadata)>,
    pub invariant: Option<MetadataKind>,
    /// It has a `!tbaa` of a form that is not modelled.
    is_unclear: bool,
    /// Its type is that of a field in `!tbaa.struct`.
    is_field: bool,
}

/// A `!tbaa` tag, as the chain of `(type, offset)` from its base up to the root. Types are hashed by their structure.
#[derive(PartialEq)]
struct TypeTag(Vec<(u64, u64)>);

/// An access, as far as later ones must know of it.
#[derive(Clone)]
pub struct Touch {
    time: u64,
    is_write: bool,
    /// `None` for a pointer that was made from a number, and may be based on anything.
    noalias_loans: Option<SmallVec<[LoanId; 2]>>,
    /// Its own tags and those of the calls around it, each with the instance of the scopes that it ran in.
    tags: SmallVec<[(Rc<Tags>, u64); 1]>,
}

fn hash_type(module: &Module, node: &Metadata, depth: usize, hasher: &mut impl Hasher) {
    match module.node(node) {
        Metadata::Tuple { items, .. } if depth > 0 => {
            items.iter().for_each(|item| hash_type(module, item, depth - 1, hasher));
            items.len().hash(hasher);
        }
        Metadata::Tuple { .. } => {}
        leaf => leaf.hash(hasher),
    }
}

impl TypeTag {
    /// LangRef "tbaa": follows `ImmediateParent`.
    fn of(module: &Module, tag: &Metadata) -> Option<TypeTag> {
        let [base, _, offset, ..] = items(module, tag) else { return None };
        let (mut node, mut offset, mut chain) = (base, number(offset)?, Vec::new());
        while chain.len() < DEEPEST_TYPE {
            let mut hasher = rustc_hash::FxHasher::default();
            hash_type(module, node, 4, &mut hasher);
            chain.push((hasher.finish(), offset));
            let Metadata::Tuple { items: descriptor, .. } = module.node(node) else { return None };
            match &descriptor[..] {
                [] | [Metadata::String(_)] => return Some(TypeTag(chain)),
                [Metadata::String(_), parent] => node = parent,
                [Metadata::String(_), fields @ ..] => {
                    let start = |field: &[Metadata]| field.get(1).and_then(number);
                    let field = fields.chunks(2).rfind(|field| start(field).is_some_and(|start| start <= offset))?;
                    (node, offset) = (&field[0], offset - start(field)?);
                }
                _ => return None,
            }
        }
        None
    }

    fn is_apart_from(&self, other: &TypeTag) -> bool {
        let have_one_root = self.0.last().map(|root| root.0) == other.0.last().map(|root| root.0);
        have_one_root && !self.0.contains(&other.0[0]) && !other.0.contains(&self.0[0])
    }
}

impl Tags {
    pub fn of(module: &Module, inst: &Inst) -> Tags {
        let scopes = |kind| {
            let list = inst.attachment(kind).into_iter().flat_map(|list| items(module, list));
            list.filter_map(|scope| Some((scope.clone(), items(module, scope).get(1)?.clone()))).collect()
        };
        let mut tags = inst.attachment(MetadataKind::Tbaa).map_or_else(Tags::default, |tag| Tags::of_type(module, tag));
        if inst.attachment(MetadataKind::InvariantLoad).is_some() {
            tags.invariant = Some(MetadataKind::InvariantLoad);
        }
        Tags { scopes: scopes(MetadataKind::AliasScope), noalias: scopes(MetadataKind::NoAlias), ..tags }
    }

    pub fn of_type(module: &Module, tag: &Metadata) -> Tags {
        let tbaa = TypeTag::of(module, tag);
        let is_constant = tbaa.is_some() && items(module, tag).get(3).and_then(number) == Some(1);
        Tags {
            is_unclear: tbaa.is_none(),
            tbaa,
            invariant: is_constant.then_some(MetadataKind::Tbaa),
            ..Tags::default()
        }
    }

    pub fn of_field(self) -> Tags {
        Tags { is_field: true, ..self }
    }

    fn differs_in_type_from(&self, other: &Tags) -> bool {
        self.tbaa.as_ref().zip(other.tbaa.as_ref()).is_some_and(|(a, b)| a.is_apart_from(b))
    }

    /// LangRef "noalias and alias.scope": in some domain, all of this one's scopes are in the other's `!noalias`.
    fn is_excluded_by(&self, other: &Tags) -> bool {
        let in_domain = |domain| self.scopes.iter().filter(move |scope| scope.1 == domain);
        self.scopes.iter().any(|(_, domain)| in_domain(domain.clone()).all(|scope| other.noalias.contains(scope)))
    }
}

impl Touch {
    /// The metadata that says that the two never meet, and whether that holds on every reading of LangRef.
    fn conflict_with(&self, other: &Touch) -> Option<(MetadataKind, bool)> {
        let has_write = self.is_write || other.is_write;
        let pairs = self.tags.iter().flat_map(|own| other.tags.iter().map(move |theirs| (own, theirs)));
        let conflicts = pairs.filter_map(|((a, own_instance), (b, instance))| match () {
            // LangRef speaks of one instruction and another, and not of a call whose accesses meet each other.
            _ if Rc::ptr_eq(a, b) => a.is_excluded_by(b).then_some((MetadataKind::AliasScope, false)),
            _ if a.differs_in_type_from(b) && (a.is_field || b.is_field) => Some((MetadataKind::TbaaStruct, has_write)),
            _ if a.differs_in_type_from(b) => Some((MetadataKind::Tbaa, has_write)),
            _ if a.is_excluded_by(b) => Some((MetadataKind::AliasScope, has_write && own_instance == instance)),
            _ if b.is_excluded_by(a) => Some((MetadataKind::NoAlias, has_write && own_instance == instance)),
            _ => None,
        });
        conflicts.max_by_key(|(_, is_sure)| *is_sure)
    }

    fn is_like(&self, other: &Touch) -> bool {
        let same_tags = self.tags.iter().map(|it| &it.0).eq(other.tags.iter().map(|it| &it.0));
        self.is_write == other.is_write && self.noalias_loans == other.noalias_loans && same_tags
    }

    /// LangRef "noalias": a byte that is modified during the call is accessed only through the argument, or never.
    fn breaks_noalias(&self, history: &[Touch], loan: LoanId, since: u64) -> bool {
        let during = || history.iter().filter(|touch| touch.time > since).chain([self]);
        let is_based = |touch: &Touch| touch.noalias_loans.as_ref().map(|loans| loans.contains(&loan));
        during().any(|touch| touch.is_write)
            && during().any(|touch| is_based(touch) == Some(true))
            && during().any(|touch| is_based(touch) == Some(false))
    }
}

impl Cell {
    fn type_tags(&self) -> impl Iterator<Item = (&TypeTag, MetadataKind)> {
        self.history.iter().flat_map(|touch| &touch.tags).filter_map(|(tags, _)| {
            Some((tags.tbaa.as_ref()?, if tags.is_field { MetadataKind::TbaaStruct } else { MetadataKind::Tbaa }))
        })
    }

    /// The metadata of the target's that the caller can break by writing this byte, in a way that the source allows.
    /// It may write with a tag that the source used, and with any tag at all if the source used none.
    pub fn forbids_write_allowed_by(&self, source: Option<&Cell>) -> Option<MetadataKind> {
        // LLVM speculates loads, so the type of one that the source does not make is not held against the target.
        let Some(source) = source.filter(|cell| !cell.history.is_empty()) else { return self.invariant };
        if source.invariant.is_some() {
            return None;
        }
        let is_allowed = |tag: &&TypeTag| source.type_tags().all(|(own, _)| !own.is_apart_from(tag));
        let usable: Vec<&TypeTag> = source.type_tags().map(|(tag, _)| tag).filter(is_allowed).collect();
        let is_untyped = source.type_tags().next().is_none();
        // Every type is apart from some other, unless it is the root.
        let conflicts =
            |tag: &TypeTag| (is_untyped && tag.0.len() > 1) || usable.iter().any(|it| it.is_apart_from(tag));
        self.invariant.or(self.type_tags().find(|(tag, _)| conflicts(tag)).map(|(_, kind)| kind))
    }
}

impl Machine<'_> {
    /// Changes whenever a function is entered, or a scope is declared.
    pub fn scope_instance(&self) -> u64 {
        let entered = self.frames.iter().rfind(|frame| frame.body.is_some()).map_or(0, |frame| frame.start);
        entered.max(self.memory.scopes_declared)
    }

    pub(super) fn noalias_loans(&self, pointer: &Scalar) -> SmallVec<[LoanId; 2]> {
        pointer.loans().iter().copied().filter(|id| self.loans[*id].is_active && self.loans[*id].is_noalias).collect()
    }

    /// Holds an access against the earlier ones to its bytes, and then records it.
    pub fn check_aliasing(&mut self, pointer: &Scalar, place: Place, is_write: bool, access: &Access) -> Step<()> {
        if !self.scenario.notes.has_alias_promises {
            self.tick();
            let object = self.object(place.object)?;
            place.offsets().for_each(|offset| _ = object.cell(offset));
            return Ok(());
        }
        let of_calls = self.frames.iter().filter_map(|frame| frame.tags.clone());
        let tags: SmallVec<_> = of_calls.chain(access.tags.clone().map(|tags| (tags, self.scope_instance()))).collect();
        let noalias_loans = (self.is_source() || pointer.object().is_some()).then(|| self.noalias_loans(pointer));
        let touch = Touch { time: self.tick(), is_write, noalias_loans, tags };
        if touch.tags.iter().any(|(tags, _)| tags.is_unclear) {
            self.perhaps_undefined("a `!tbaa` tag of another form")?;
        }
        let active = self.frames.iter().flat_map(|frame| frame.loans.clone());
        let exclusive: SmallVec<[_; 4]> =
            active.filter(|id| self.loans[*id].is_noalias).map(|id| (id, self.loans[id].frame)).collect();
        let invariant = touch.tags.iter().find_map(|(tags, _)| tags.invariant);
        for offset in place.offsets() {
            let Some(cell) = self.object(place.object)?.cells.get(&offset) else { continue };
            let (has_changed, is_written) = (cell.has_changed, cell.written > 0);
            if exclusive.iter().any(|(loan, since)| touch.breaks_noalias(&cell.history, *loan, *since)) {
                if !is_write && !self.is_source() && self.scenario.notes.may_speculate_noalias_load {
                    return self.perhaps_undefined("a load through a `noalias` argument that may have been speculated");
                }
                return Err(self.violation(
                    Attribute::NoAlias,
                    "a modified byte is accessed through a `noalias` argument and otherwise",
                ));
            }
            match cell.history.iter().filter_map(|old| touch.conflict_with(old)).max_by_key(|(_, is_sure)| *is_sure) {
                Some((kind, true)) => {
                    return Err(self.violation(kind, "two accesses meet that their metadata keeps apart"));
                }
                Some((_, false)) => self.perhaps_undefined("two accesses meet that their metadata may keep apart")?,
                None => {}
            }
            match invariant {
                Some(kind) if has_changed && matches!(place.object, ObjectId::Shared(_)) => {
                    return Err(self.violation(kind, "memory has changed that is said to be invariant"));
                }
                Some(_) if is_written => self.perhaps_undefined("invariant memory was written")?,
                _ => {}
            }
        }
        let object = self.object(place.object)?;
        for offset in place.offsets() {
            let cell = object.cell(offset);
            cell.invariant = cell.invariant.or(invariant);
            cell.is_exclusive |= touch.noalias_loans.as_ref().is_some_and(|loans| !loans.is_empty());
            cell.history.retain(|old| !old.is_like(&touch));
            cell.history.push(touch.clone());
        }
        Ok(())
    }

    /// LangRef "load": a place that `!invariant.load` has read always holds the same value.
    pub(super) fn check_invariance(&mut self, place: Place, bytes: &[Byte]) -> Step<()> {
        for (offset, byte) in place.offsets().zip(bytes) {
            let Some(Cell { invariant: Some(kind), .. }) = self.object(place.object)?.cells.get(&offset) else {
                continue;
            };
            let rule = Rule::from(*kind);
            self.perhaps_undefined("invariant memory is written")?;
            let old = self.peek(place.object, offset)?;
            if matches!((self.byte_as_bits(&old), self.byte_as_bits(byte)), (Some((a, 0)), Some((b, 0))) if a != b) {
                return Err(self.violation(rule, "memory changes that is said to be invariant"));
            }
        }
        Ok(())
    }
}
