//! LangRef "Parameter Attributes" and "Function Attributes", at the start and the end of a call, and the metadata that
//! says the same of an instruction's result.

use super::Site;
use crate::constant::{items, number};
use crate::machine::{BEFORE_THE_CALL, Machine};
use crate::memory::{Access, Fill, Kind, Loan, address};
use crate::number::{Outcome, float_class};
use crate::stop::{Rule, Step, Stop};
use crate::value::{Lane, Scalar, Value, lane_types, single};
use llrefine_ir::{
    self as ir, AllocKind, Attr, Attribute, Attrs, Class, Inst, Listed, MemoryEffects, Metadata, MetadataKind, Type,
};
use llrefine_num::Bits;

/// The attributes of one thing at a call site and on the function. Both lists hold.
#[derive(Clone, Copy)]
pub struct Promises<'m>(pub [Option<&'m Attrs>; 2]);

/// What an attribute or an attachment says of a value.
enum Fact {
    NonNull,
    Aligned(u64),
    /// Wrapping intervals, each without its end.
    Within(Vec<(Bits, Bits)>),
    NotOfClass(u64),
    WellDefined,
    Dereferenceable {
        size: u64,
        or_null: bool,
    },
}

impl<'m> Promises<'m> {
    pub fn iter(self) -> impl Iterator<Item = &'m Attr> {
        self.0.into_iter().flatten().flat_map(|attrs| &attrs.0)
    }

    pub fn has(self, kind: Attribute) -> bool {
        self.iter().any(|attr| attr.kind() == Some(kind))
    }

    pub fn int(self, kind: Attribute) -> Option<u64> {
        self.0.into_iter().flatten().filter_map(|attrs| attrs.int(kind)).max()
    }

    pub fn effects(self) -> Option<MemoryEffects> {
        let both = |a: ir::Access, b: ir::Access| ir::Access { read: a.read && b.read, write: a.write && b.write };
        let listed =
            self.iter().filter_map(|attr| if let Attr::Memory(effects) = attr { Some(*effects) } else { None });
        listed.reduce(|a, b| MemoryEffects {
            argmem: both(a.argmem, b.argmem),
            inaccessible: both(a.inaccessible, b.inaccessible),
            errno: both(a.errno, b.errno),
            other: both(a.other, b.other),
            ..a
        })
    }

    /// How many bytes a pointer with these attributes is known to point to, unless it is null.
    pub fn known_size(self, layout: &ir::DataLayout) -> u64 {
        let size = |attr: &Attr| match attr {
            Attr::Int(Attribute::Dereferenceable | Attribute::DereferenceableOrNull, size) => *size,
            Attr::Type(kind, ty) if *kind != Attribute::ElementType => layout.store_size(ty),
            _ => 0,
        };
        self.iter().map(size).max().unwrap_or(0)
    }

    /// The size that `allocsize` promises, if the arguments are well defined.
    pub fn allocated_size(self, arguments: &[Value]) -> Option<u64> {
        let number = |index: u32| Some(arguments.get(index as usize)?.first()?.one()?.address());
        self.iter().find_map(|attr| match attr {
            Attr::AllocSize(size, count) => Some(number(*size)?.saturating_mul(count.map_or(Some(1), number)?)),
            _ => None,
        })
    }
}

fn is_within(ranges: &[(Bits, Bits)], bits: &Bits) -> bool {
    ranges.iter().any(|(low, high)| low.width() != bits.width() || bits.sub(low).ult(&high.sub(low)))
}

impl<'m> Machine<'m> {
    fn attribute_facts(&self, promises: Promises) -> Vec<(Rule, Fact)> {
        let fact = |attr: &Attr| {
            Some(match attr {
                Attr::Flag(Attribute::NonNull) => Fact::NonNull,
                Attr::Flag(Attribute::NoUndef) => Fact::WellDefined,
                Attr::Int(Attribute::Align, align) => Fact::Aligned(*align),
                Attr::Int(Attribute::NoFpClass, mask) => Fact::NotOfClass(*mask),
                Attr::Range { width, low, high } => {
                    Fact::Within(vec![(Bits::from_big(*width, low), Bits::from_big(*width, high))])
                }
                Attr::Int(Attribute::Dereferenceable, size) => Fact::Dereferenceable { size: *size, or_null: false },
                Attr::Int(Attribute::DereferenceableOrNull, size) => {
                    Fact::Dereferenceable { size: *size, or_null: true }
                }
                Attr::Type(
                    Attribute::ByRef | Attribute::StructRet | Attribute::InAlloca | Attribute::Preallocated,
                    ty,
                ) => Fact::Dereferenceable { size: self.layout.store_size(ty), or_null: false },
                _ => return None,
            })
        };
        promises.iter().filter_map(|attr| Some((attr.kind()?.into(), fact(attr)?))).collect()
    }

    pub fn apply_metadata(&mut self, inst: &Inst, value: Value) -> Step<Value> {
        let mut facts = Vec::new();
        for (kind, node) in inst.metadata.iter().filter_map(|(tag, node)| Some((tag.kind?, node))) {
            let operands = items(self.module, node);
            let first = operands.first().and_then(number).unwrap_or(0);
            let fact = match kind {
                MetadataKind::NonNull => Fact::NonNull,
                MetadataKind::NoUndef => Fact::WellDefined,
                MetadataKind::Align => Fact::Aligned(first),
                MetadataKind::Dereferenceable => Fact::Dereferenceable { size: first, or_null: false },
                MetadataKind::DereferenceableOrNull => Fact::Dereferenceable { size: first, or_null: true },
                MetadataKind::Range => {
                    let mut bounds = Vec::new();
                    for operand in operands {
                        let Metadata::Value(bound) = operand else { continue };
                        bounds.extend(self.constant(bound)?[0].one().map(|bound| bound.bits.clone()));
                    }
                    Fact::Within(bounds.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect())
                }
                // These speak of accesses, calls and loops, and are checked there.
                MetadataKind::AliasScope
                | MetadataKind::Callees
                | MetadataKind::Captures
                | MetadataKind::InvariantLoad
                | MetadataKind::Loop
                | MetadataKind::NoAlias
                | MetadataKind::Tbaa
                | MetadataKind::TbaaStruct => continue,
                _ if kind.class() == Class::Ignored => continue,
                _ => {
                    self.perhaps_undefined("metadata that is not modelled")?;
                    continue;
                }
            };
            facts.push((kind.into(), fact));
        }
        self.apply_facts(&facts, &inst.ty, value)
    }

    /// First the facts that make a value poison, and then those that make poison undefined behaviour.
    fn apply_facts(&mut self, facts: &[(Rule, Fact)], ty: &Type, mut value: Value) -> Step<Value> {
        for (rule, fact) in
            facts.iter().filter(|(_, fact)| !matches!(fact, Fact::WellDefined | Fact::Dereferenceable { .. }))
        {
            let format = match lane_types(ty)?.first() {
                Some(Type::Float(kind)) => kind.format(),
                _ => None,
            };
            let checked = self.map_lanes(&[value.clone()], Lane::Poison, |machine, it| {
                let holds = match fact {
                    Fact::NonNull => !machine.may_be_null(it[0])?,
                    Fact::Aligned(align) => machine.is_aligned(it[0], *align),
                    Fact::Within(ranges) => is_within(ranges, &it[0].bits),
                    Fact::NotOfClass(mask) => {
                        float_class(format.ok_or(Stop::Unsure("an unusual float"))?, &it[0].bits) & mask == 0
                    }
                    Fact::WellDefined | Fact::Dereferenceable { .. } => true,
                };
                if !holds {
                    machine.note_violation(*rule);
                }
                Ok(if holds { Outcome::Is(it[0].clone()) } else { Outcome::Poison })
            })?;
            value.iter_mut().zip(checked).filter(|(_, new)| *new == Lane::Poison).for_each(|(lane, new)| *lane = new);
        }
        for (rule, fact) in facts {
            let is_well_defined = value.iter().all(|lane| lane.one().is_some());
            match (fact, value.first().and_then(Lane::one)) {
                (Fact::Dereferenceable { or_null: true, .. }, None) => {
                    self.perhaps_undefined("`dereferenceable_or_null` poison")?
                }
                (Fact::WellDefined | Fact::Dereferenceable { .. }, _) if !is_well_defined => {
                    return Err(self.violation(*rule, "a value that must be well defined is poison or undef"));
                }
                (Fact::Dereferenceable { size, or_null }, Some(pointer)) if !(*or_null && pointer.bits.is_zero()) => {
                    if !self.is_dereferenceable(pointer, *size)? {
                        return Err(self.violation(*rule, "a pointer is not as dereferenceable as it is said to be"));
                    }
                    pointer.object().map_or(Ok(()), |id| self.object(id).map(|object| object.is_pinned = true))?;
                }
                _ => {}
            }
        }
        Ok(value)
    }

    /// What the callee receives for an argument. `frame` is the call's.
    pub(super) fn pass_argument(&mut self, site: Site<'m>, index: usize, value: Value, frame: u64) -> Step<Value> {
        let promises = site.of_argument(index);
        let copied = promises.0.map(|attrs| attrs.map(|attrs| attrs.ty(Attribute::ByVal)));
        let is_defined = site.function.is_some_and(|function| !function.is_declaration());
        let value = match copied {
            [Some(at_site), Some(declared)]
                if at_site.is_some() != declared.is_some() && (at_site.is_none() || is_defined) =>
            {
                return Err(Stop::Unsure("`byval` at one end of a call only"));
            }
            [Some(Some(ty)), _] | [_, Some(Some(ty))] => self.copy_by_value(site, promises, &value, ty, frame)?,
            _ => value,
        };
        if promises.has(Attribute::InAlloca) && site.inst.is_some() {
            return Err(Stop::Unsure("a call with `inalloca`"));
        }
        let mut facts = self.attribute_facts(promises);
        if let Some(Attr::Type(_, ty)) = promises.iter().find(|attr| attr.kind() == Some(Attribute::StructRet)) {
            // LLVM's own analyses take an `sret` pointer to be aligned for its type only at the callee's end.
            if self.is_source() {
                facts.push((Attribute::StructRet.into(), Fact::Aligned(self.layout.abi_align(ty))));
            }
        }
        self.apply_facts(&facts, site.argument_type(index), value)
    }

    /// LangRef "byval": the callee gets a copy, and `align` holds of the original too.
    fn copy_by_value(&mut self, site: Site, promises: Promises, value: &Value, ty: &Type, frame: u64) -> Step<Value> {
        let (original, size, align) = (address(value)?, self.layout.alloc_size(ty), promises.int(Attribute::Align));
        if site.inst.is_some() && !self.is_aligned(&original, align.unwrap_or(1)) {
            return Err(self.violation(Attribute::ByVal, "a `byval` argument is not as aligned as it is said to be"));
        } else if !self.is_dereferenceable(&original, size)? {
            // A caller that is outside the module passes as many bytes as the function asks for.
            let stop = self.violation(Attribute::ByVal, "a `byval` argument is smaller than its type");
            return Err(if site.inst.is_some() { stop } else { Stop::Unsure("a `byval` argument that is too small") });
        }
        if site.inst.is_some() && site.function.is_none_or(|function| function.is_declaration()) {
            self.unjudged.push(("how a `byval` argument is aligned for its callee", align.unwrap_or(0)));
        }
        let bytes = if size == 0 { Vec::new() } else { self.read(&original, size, &Access::default())? };
        let align = align.unwrap_or(if self.is_source() { self.layout.abi_align(ty) } else { 64 });
        let kind = Kind::Stack { frame, is_static: true, is_argument: true };
        Ok(single(Lane::One(self.allocate(kind, size, align, Fill::Bytes(bytes.into()), original.bits.width())?)))
    }

    /// `is_tracked` asks for a loan even if it restricts nothing, to tell argument memory from the rest.
    pub(super) fn lend_argument(
        &mut self,
        lane: &Lane,
        promises: Promises,
        frame: u64,
        is_tracked: bool,
    ) -> Step<Lane> {
        let Some(loan) = Loan::of(frame, promises).or_else(|| is_tracked.then(|| Loan::plain(frame))) else {
            return Ok(lane.clone());
        };
        let lent = self.lend(lane, loan);
        // Undef holds no loan, though in the source it may stand for the address of a local.
        let may_hide_capture = self.is_source() && (self.frames.is_empty() || matches!(lane, Lane::Undef { .. }));
        for attr in promises.iter() {
            match (attr, lent.one()) {
                (Attr::Initializes(ranges), Some(pointer)) => self.expect_initialization(pointer, ranges)?,
                (Attr::Captures(_), None) if may_hide_capture => {
                    self.perhaps_undefined("`captures` on poison or undef")?
                }
                (Attr::Initializes(_), None) => self.perhaps_undefined("`initializes` on poison or undef")?,
                _ => {}
            }
        }
        Ok(lent)
    }

    /// LangRef "writable": the bytes are loaded and stored back on entry. "sret" allows stores as well.
    pub(super) fn write_back(&mut self, promises: Promises, argument: &Value) -> Step<()> {
        let is_writable = promises.has(Attribute::Writable);
        if !is_writable
            && !(self.is_source() && (promises.has(Attribute::StructRet) || promises.has(Attribute::InAlloca)))
        {
            return Ok(());
        }
        let Some(pointer) = argument[0].one().filter(|pointer| pointer.object().is_some()) else { return Ok(()) };
        let Some(place) = self.locate(pointer, promises.known_size(self.layout), &Access::default())? else {
            return Ok(());
        };
        if place.size == 0 || !self.object(place.object)?.is_alive {
            return self.perhaps_undefined("`writable` on no live bytes");
        }
        self.note_violation(Attribute::Writable);
        if is_writable {
            self.check_write(pointer, place, &Access::default())?;
            self.note_write_for_loans(pointer, place);
        }
        // The bytes may be written, but the body has not written them, so `memory(write)` still hides them from a read.
        let object = self.object(place.object)?;
        for offset in place.offsets() {
            let cell = object.cells.entry(offset).or_default();
            cell.written = cell.written.max(BEFORE_THE_CALL);
        }
        Ok(())
    }

    /// Holds the way that a call ends against its attributes, and gives the ending that the caller sees.
    pub fn accept_ending(&mut self, site: Site<'m>, arguments: &[Value], ending: Step<Value>) -> Step<Value> {
        let promises = site.promises();
        let (forbidding, why): (&[Attribute], _) = match &ending {
            Ok(_) => (&[Attribute::NoReturn], "a `noreturn` function returns"),
            Err(Stop::Unwind(_)) => {
                (&[Attribute::NoUnwind, Attribute::Speculatable], "a function unwinds that may not")
            }
            Err(Stop::Hang) => {
                (&[Attribute::WillReturn, Attribute::Speculatable], "a function that must return does not")
            }
            Err(Stop::Undefined(_) | Stop::Unsure(_)) => return ending,
        };
        if let Some(kind) = forbidding.iter().find(|kind| promises.has(**kind)) {
            return Err(self.violation(*kind, why));
        }
        let (mut result, start) = (ending?, self.frames.last().map_or(0, |frame| frame.start));
        let is_well_defined = |value: &Value| value.iter().all(|lane| lane.one().is_some());
        if promises.has(Attribute::NoCreateUndefOrPoison)
            && arguments.iter().all(is_well_defined)
            && !is_well_defined(&result)
        {
            return Err(
                self.violation(Attribute::NoCreateUndefOrPoison, "poison or undef is made from well-defined arguments")
            );
        }
        if let Some(index) = (0..arguments.len()).find(|index| site.of_argument(*index).has(Attribute::Returned)) {
            self.check_returned(&arguments[index], &result)?;
        }
        if matches!(site.signature.ret, Type::Ptr(_)) {
            self.check_pointer_result(site, arguments, &result[0], start)?;
        }
        for lane in &mut result {
            *lane = self.return_loans(lane, start)?;
        }
        self.apply_facts(&self.attribute_facts(site.of_result()), &site.signature.ret, result)
    }

    /// LangRef "returned".
    fn check_returned(&mut self, argument: &Value, result: &Value) -> Step<()> {
        for (given, returned) in argument.iter().zip(result) {
            match given.one().zip(returned.one()) {
                Some((a, b)) if a.bits != b.bits && argument.len() == result.len() => {
                    return Err(self.violation(Attribute::Returned, "the result is not the `returned` argument"));
                }
                Some((a, b)) if a.bits == b.bits && a.object() == b.object() => {}
                _ if given == returned => {}
                _ => self.perhaps_undefined("the result may not be the `returned` argument")?,
            }
        }
        Ok(())
    }

    fn check_pointer_result(&mut self, site: Site, arguments: &[Value], result: &Lane, start: u64) -> Step<()> {
        let Some(pointer) = result.one() else {
            let is_allocation = site.of_result().has(Attribute::NoAlias)
                || site.promises().has(Attribute::AllocKind)
                || site.promises().has(Attribute::AllocSize)
                || (0..arguments.len()).any(|index| site.of_argument(index).has(Attribute::AllocAlign));
            return if is_allocation { self.perhaps_undefined("an allocation gives poison or undef") } else { Ok(()) };
        };
        let kind = pointer.object().map(|id| self.object(id).map(|object| object.kind.clone())).transpose()?;
        if matches!(kind, Some(Kind::Stack { frame, .. }) if frame == start)
            && site.of_result().known_size(self.layout) > 0
        {
            self.perhaps_undefined("a pointer into the callee's own stack is returned as `dereferenceable`")?;
        }
        if pointer.bits.is_zero() { Ok(()) } else { self.check_allocation(site, arguments, pointer, start) }
    }

    /// What `noalias`, `allockind`, `allocsize` and `allocalign` say of a result that is not null.
    fn check_allocation(&mut self, site: Site, arguments: &[Value], pointer: &Scalar, start: u64) -> Step<()> {
        let allocates = |attr: &Attr| matches!(attr, Attr::AllocKind(kind) if kind.contains(AllocKind::ALLOC));
        let freshness = match () {
            _ if site.of_result().has(Attribute::NoAlias) => Some(Attribute::NoAlias),
            _ => site.promises().iter().any(allocates).then_some(Attribute::AllocKind),
        };
        match (freshness, pointer.object()) {
            (Some(kind), Some(id)) if self.object(id)?.born < start && self.was_reachable(id, arguments) => {
                return Err(self.violation(kind, "a result that must be a new allocation is not"));
            }
            (Some(_), id) if id.map_or(Ok(0), |id| self.object(id).map(|object| object.born))? < start => {
                self.perhaps_undefined("a result that must be a new allocation may not be")?;
            }
            _ => {}
        }
        if let Some(size) = site.promises().allocated_size(arguments)
            && !self.is_dereferenceable(pointer, size)?
        {
            return Err(self.violation(Attribute::AllocSize, "the result is smaller than `allocsize` says"));
        }
        for (_, argument) in
            arguments.iter().enumerate().filter(|(index, _)| site.of_argument(*index).has(Attribute::AllocAlign))
        {
            let align = argument[0].one().map_or(0, Scalar::address);
            if !align.is_power_of_two() || !self.is_aligned(pointer, align) {
                return Err(self.violation(Attribute::AllocAlign, "the result is not aligned as `allocalign` says"));
            }
        }
        Ok(())
    }

    /// Whether the caller surely has another way to an object: it is a global, or an argument points into it.
    fn was_reachable(&self, id: crate::memory::ObjectId, arguments: &[Value]) -> bool {
        self.scenario.global_name(id).is_some()
            || arguments.iter().flatten().any(|lane| lane.one().and_then(Scalar::object) == Some(id))
    }
}
