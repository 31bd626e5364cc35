//! The intrinsics that access many bytes or lanes at once.

use crate::constant::{items, number};
use crate::machine::{Machine, well_defined};
use crate::memory::{Access, Byte, Tags, address};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, single};
use llrefine_ir::{Inst, Intrinsic, Metadata, MetadataKind, Ordering, Type};
use std::rc::Rc;

impl<'m> Machine<'m> {
    /// LangRef "llvm.memcpy", "llvm.memmove" and "llvm.memset", and their element-wise atomic forms.
    pub(super) fn bulk(&mut self, kind: Intrinsic, inst: &'m Inst, arguments: &[Value]) -> Step<Value> {
        use Intrinsic::*;
        // LLVM declares these `captures(none)` even if volatile, and `memcpy` `noalias` though its pointers may be
        // equal. A call site that says the same promises no more.
        for loan in self.frames.last().map_or(0..0, |frame| frame.loans.clone()) {
            self.loans[loan].allow_capture();
            self.loans[loan].is_noalias &= !matches!(kind, MemCpy | AtomicMemCpy);
        }
        let size = well_defined(&arguments[2], "a length is poison or undef")?.address();
        let is_atomic = matches!(kind, AtomicMemCpy | AtomicMemMove | AtomicMemSet);
        let is_volatile = !is_atomic && arguments[3][0].one().is_some_and(|flag| flag.bits.is_one());
        if is_volatile {
            self.had_volatile_bulk = true;
            self.doubt = Some("which accesses a volatile `memcpy`, `memmove` or `memset` makes");
        }
        if size == 0 {
            return Ok(Value::new());
        }
        let ordering = is_atomic.then_some(Ordering::Unordered);
        let access = Access { align: 1, is_volatile, ordering, is_between_threads: is_atomic, tags: None };
        let to = address(&arguments[0])?;
        self.locate(&to, size, &access)?;
        let mut bytes = if matches!(kind, MemSet | AtomicMemSet) {
            vec![self.encode(&arguments[1], &Type::Int(8))?.remove(0); size as usize]
        } else {
            let from = address(&arguments[1])?;
            let distance = from.address().abs_diff(to.address());
            if matches!(kind, MemCpy | AtomicMemCpy) && distance != 0 && distance < size {
                return Err(Stop::Undefined("the two ranges of a `memcpy` overlap"));
            }
            self.check_fields(inst, &from, size, false)?;
            self.read(&from, size, &access)?
        };
        let fields = self.check_fields(inst, &to, size, true)?;
        if self.is_source()
            && let Some(fields) = fields
        {
            // LangRef "tbaa.struct": the gaps between the fields need not be preserved.
            let gaps = (0..).zip(&mut bytes).filter(|(at, _)| !fields.iter().any(|field| field.contains(at)));
            gaps.for_each(|(_, byte)| *byte = Byte::Poison);
        }
        self.write(&to, &bytes, &access)?;
        Ok(Value::new())
    }

    /// LangRef "tbaa.struct": each field is accessed with its own tag. Returns their ranges.
    fn check_fields(
        &mut self,
        inst: &'m Inst,
        base: &Scalar,
        size: u64,
        is_write: bool,
    ) -> Step<Option<Vec<std::ops::Range<u64>>>> {
        let Some(list) = inst.attachment(MetadataKind::TbaaStruct) else { return Ok(None) };
        let mut ranges = Vec::new();
        for field in items(self.module, list).chunks_exact(3) {
            let (start, length) = (number(&field[0]).unwrap_or(0), number(&field[1]).unwrap_or(0));
            let range = start..start.saturating_add(length).min(size);
            if !range.is_empty() && field[2] != Metadata::Null {
                let access = Access {
                    tags: Some(Rc::new(Tags::of_type(self.module, &field[2]).of_field())),
                    ..Access::default()
                };
                let pointer = base.advanced(start);
                let place = self.locate(&pointer, range.end - start, &access)?;
                place.map_or(Ok(()), |place| self.check_aliasing(&pointer, place, is_write, &access))?;
            }
            ranges.push(range);
        }
        Ok(Some(ranges))
    }

    /// LangRef "Masked Vector Load and Store Intrinsics" and the two sections after it: one access for each lane that is on.
    pub(super) fn masked(&mut self, kind: Intrinsic, inst: &Inst, arguments: &[Value]) -> Step<Value> {
        use Intrinsic::*;
        let is_load = matches!(kind, MaskedLoad | MaskedGather | ExpandLoad);
        let [a, b, c] = arguments else { return Err(Stop::Unsure("a masked access of an old form")) };
        let (pointers, mask, mut lanes) = if is_load { (a, b, c.clone()) } else { (b, c, a.clone()) };
        let element = if is_load { inst.ty.scalar() } else { inst.operands[0].ty.scalar() };
        let size = self.layout.store_size(element);
        if self.layout.size_bits(element) != 8 * self.layout.alloc_size(element) {
            return Err(Stop::Unsure("a masked access to elements with padding"));
        }
        let mut taken = 0;
        for (index, flag) in mask.iter().enumerate() {
            if flag.one().ok_or(Stop::Unsure("a mask that is poison or undef"))?.bits.is_zero() {
                continue;
            }
            let pointer = match kind {
                MaskedGather | MaskedScatter => address(&single(pointers[index].clone()))?,
                MaskedLoad | MaskedStore => address(pointers)?.advanced(index as u64 * size),
                _ => address(pointers)?.advanced(taken * size),
            };
            taken += 1;
            if is_load {
                lanes[index] = self.load(&pointer, element, &Access::default())?.remove(0);
            } else {
                self.store(&pointer, &single(Lane::clone(&lanes[index])), element, &Access::default())?;
            }
        }
        Ok(if is_load { lanes } else { Value::new() })
    }
}
