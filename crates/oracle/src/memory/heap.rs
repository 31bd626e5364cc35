//! The heap. Allocating and freeing are operations on memory, and not events.

use super::{Access, Blob, Byte, Fill, Kind, ObjectId, Place};
use crate::machine::{Machine, well_defined};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, single, width_of};
use llrefine_ir::{AllocKind, Attr, Attribute, Function, Name, StringAttribute, Type};
use llrefine_num::Bits;

/// What an allocation function does, by the positions of its arguments.
pub struct Allocator {
    family: Option<Name>,
    /// Their product is the new block's size. There are none if it only frees.
    sizes: Vec<usize>,
    align: Option<usize>,
    /// The block that it frees, or moves.
    old: Option<usize>,
    fill: Fill,
    /// It is of the C or C++ library, whose blocks suit any basic type.
    is_standard: bool,
    /// The alignment that its declaration promises.
    least_align: u64,
    /// It may return null.
    may_fail: bool,
}

fn least_align(function: &Function) -> u64 {
    function.ret_attrs.int(Attribute::Align).unwrap_or(1)
}

fn may_be_null(function: &Function) -> bool {
    !function.ret_attrs.has(Attribute::NonNull) && !function.ret_attrs.has(Attribute::Dereferenceable)
}

impl Allocator {
    /// The model of a declaration, from its name if that is the library's, or else from `allockind`.
    pub fn of(function: &Function) -> Option<Allocator> {
        Allocator::standard(function).or_else(|| Allocator::declared(function))
    }

    /// Both sides call one function, which does not begin to fail because the target has ceased to say that it cannot.
    pub fn also_declared_as(self, other: Option<&Function>) -> Allocator {
        Allocator { may_fail: self.may_fail && other.is_none_or(may_be_null), ..self }
    }

    fn standard(function: &Function) -> Option<Allocator> {
        let (family, sizes, align, old): (_, &[usize], _, _) = match &*function.name {
            "malloc" => ("malloc", &[0], None, None),
            "calloc" => ("malloc", &[0, 1], None, None),
            "aligned_alloc" => ("malloc", &[1], Some(0), None),
            "realloc" => ("malloc", &[1], None, Some(0)),
            "free" => ("malloc", &[], None, Some(0)),
            "_Znwm" => ("_Znwm", &[0], None, None),
            "_Znam" => ("_Znam", &[0], None, None),
            "_ZnwmSt11align_val_t" => ("_ZnwmSt11align_val_t", &[0], Some(1), None),
            "_ZdlPv" | "_ZdlPvm" => ("_Znwm", &[], None, Some(0)),
            "_ZdaPv" | "_ZdaPvm" => ("_Znam", &[], None, Some(0)),
            "_ZdlPvSt11align_val_t" | "_ZdlPvmSt11align_val_t" => ("_ZnwmSt11align_val_t", &[], None, Some(0)),
            _ => return None,
        };
        let fill = Fill::Same(if sizes.len() == 2 { Byte::ZERO } else { Byte::UNDEF });
        Some(Allocator {
            family: Some(family.into()),
            sizes: sizes.into(),
            align,
            old,
            fill,
            is_standard: true,
            least_align: least_align(function),
            may_fail: family == "malloc" && may_be_null(function),
        })
    }

    fn declared(function: &Function) -> Option<Allocator> {
        let kind = function
            .attrs
            .0
            .iter()
            .find_map(|attr| if let Attr::AllocKind(kind) = attr { Some(*kind) } else { None })?;
        let marked = |attribute| function.param_attrs.iter().position(|attrs| attrs.has(attribute));
        let sizes = function.attrs.0.iter().flat_map(|attr| match attr {
            Attr::AllocSize(size, count) => [Some(*size as usize), count.map(|count| count as usize)],
            _ => [None; 2],
        });
        let fill = match kind {
            _ if kind.contains(AllocKind::ZEROED) => Fill::Same(Byte::ZERO),
            _ if kind.contains(AllocKind::UNINITIALIZED) => Fill::Same(Byte::UNDEF),
            _ => Fill::Unknown(Blob::Allocated),
        };
        Some(Allocator {
            family: function.attrs.text(StringAttribute::AllocFamily).map(Name::from),
            sizes: sizes.flatten().collect(),
            align: marked(Attribute::AllocAlign),
            old: marked(Attribute::AllocPtr),
            fill,
            is_standard: false,
            least_align: least_align(function),
            may_fail: may_be_null(function),
        })
    }
}

impl Machine<'_> {
    /// `promised_align` is what the result's attributes say.
    pub fn call_allocator(
        &mut self,
        allocator: &Allocator,
        ty: &Type,
        arguments: &[Value],
        promised_align: u64,
    ) -> Step<Value> {
        let unusual = || Stop::Unsure("an allocation function with unusual arguments");
        let number =
            |index: usize| Ok(arguments.get(index).and_then(|it| it.first()?.one()).ok_or_else(unusual)?.address());
        if self.is_source() {
            self.check_inaccessible(true)?;
        }
        let old = allocator
            .old
            .map(|index| well_defined(arguments.get(index).ok_or_else(unusual)?, "poison or undef is freed"));
        let old = old.transpose()?.filter(|pointer| !pointer.bits.is_zero());
        if allocator.sizes.is_empty() {
            if *ty != Type::Void || allocator.old.is_none() {
                return Err(unusual());
            }
            old.map_or(Ok(()), |pointer| self.free(&pointer, allocator.family.as_ref()))?;
            return Ok(Value::new());
        }
        let size = allocator.sizes.iter().try_fold(1u64, |size, index| Ok(size.saturating_mul(number(*index)?)))?;
        let asked = allocator.align.map_or(Ok(1), number)?;
        if size == 0 || !asked.is_power_of_two() || !matches!(ty, Type::Ptr(_)) {
            return Err(unusual());
        }
        // An allocation that the target has removed succeeds, so the source's may succeed even where memory is short.
        if allocator.may_fail && self.scenario.is_memory_short && (!self.is_source() || self.choose(2) == 0) {
            return Ok(single(Bits::zero(width_of(self.layout, ty)?)));
        }
        // The library's blocks have at least 8 bytes of alignment everywhere, and 16 on most machines.
        let usual = if !allocator.is_standard {
            1
        } else if self.is_source() {
            8
        } else {
            16
        };
        // An allocator of the user's need not do what one of its call sites says of it.
        // Any other allocator aligns well or not at all, whatever one side's call says of it.
        let promised_align = match (allocator.is_standard, self.scenario.is_allocator_careless) {
            (true, _) => promised_align,
            (false, true) => 1,
            (false, false) => promised_align.max(64),
        };
        let (kind, width) = (Kind::Heap { family: allocator.family.clone() }, width_of(self.layout, ty)?);
        let block = self.allocate(
            kind,
            size,
            asked.max(usual).max(promised_align).max(allocator.least_align),
            allocator.fill.clone(),
            width,
        )?;
        if let (Some(old), Some(new)) = (old, block.object()) {
            let id = self.object_of(&old).ok_or(Stop::Undefined("a pointer to no object is freed"))?;
            let kept = self.object(id)?.size.min(size);
            for (offset, byte) in (0..).zip(self.read(&old, kept, &Access::default())?) {
                self.poke(new, offset, byte)?;
            }
            self.free(&old, allocator.family.as_ref())?;
        }
        Ok(single(Lane::One(block)))
    }

    /// Only the start of a live block may be freed, and only by its own family. `None` stands for the right family.
    pub fn free(&mut self, pointer: &Scalar, family: Option<&Name>) -> Step<()> {
        let id = self.object_of(pointer).ok_or(Stop::Undefined("a pointer to no object is freed"))?;
        let born = self.object(id)?.born;
        let is_kept = |machine: &Self, loan: &usize| machine.loans[*loan].is_active && machine.loans[*loan].is_nofree;
        if self.frames.iter().any(|frame| frame.start > born && frame.promises.has(Attribute::NoFree))
            || pointer.loans().iter().any(|loan| is_kept(self, loan))
        {
            return Err(self.violation(Attribute::NoFree, "memory is freed in spite of `nofree`"));
        }
        self.release(pointer, id, family)
    }

    /// LangRef "nofree": a callee that may synchronise can have another thread free a pointer that it may capture.
    pub fn free_in_other_thread(&mut self, pointer: &Scalar) -> Step<()> {
        self.synchronize()?;
        match pointer.object() {
            Some(id) if pointer.loans().is_empty() => self.release(pointer, id, None),
            _ => Err(Stop::Unsure("another thread is given a pointer with restrictions")),
        }
    }

    fn release(&mut self, pointer: &Scalar, id: ObjectId, family: Option<&Name>) -> Step<()> {
        if self.scenario.errno.as_ref().is_some_and(|errno| errno.object() == Some(id)) {
            return Err(Stop::Unsure("`errno` is freed"));
        }
        let object = self.object(id)?;
        let (kind, is_start, is_pinned) = (object.kind.clone(), object.address == pointer.address(), object.is_pinned);
        let touched = object.cells.keys().fold(1, |end, offset| end.max(offset + 1));
        let own_family = match (kind, family) {
            (Kind::Heap { family }, _) => family,
            (Kind::Caller, Some(family)) => {
                Some(self.scenario.families.entry(id).or_insert_with(|| family.clone()).clone())
            }
            (Kind::Caller, None) => None,
            _ => return Err(Stop::Undefined("what is freed is not on the heap")),
        };
        if !is_start || own_family.as_ref().zip(family).is_some_and(|(own, family)| own != family) {
            return Err(Stop::Undefined("what is freed is not a block of this allocator"));
        } else if is_pinned {
            self.perhaps_undefined("memory is freed that was said to be `dereferenceable`")?;
        }
        self.spend(touched / 16)?;
        let place = Place { object: id, offset: 0, size: touched };
        if self.is_read_only(pointer) {
            // LLVM counts freeing as writing, but LangRef does not say so.
            self.perhaps_undefined("memory is freed through a `readonly` argument")?;
        } else {
            self.check_write(pointer, place, &Access::default())?;
        }
        self.progress += 1;
        self.object(id)?.is_alive = false;
        Ok(())
    }
}
