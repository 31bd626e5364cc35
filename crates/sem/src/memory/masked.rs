//! LangRef "Masked Vector Load and Store Intrinsics", with gathers, scatters, expanding loads and compressing stores.

use crate::attr::{Bounds, Capture};
use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::memory::Reach;
use crate::memory::align_at;
use crate::value::{Lane, Val};
use llrefine_ir::Attribute;
use llrefine_ir::Intrinsic;
use llrefine_ir::Type;

impl<'a> Exec<'a, '_> {
    /// Only the lanes that the mask selects touch memory, the lowest first. `None` if the elements are not whole bytes.
    pub(crate) fn masked_access(&mut self, site: Site<'a>, args: &[Val]) -> Res<Option<Val>> {
        let (layout, write) = (&self.module.layout, site.inst.ty == Type::Void);
        let [pointers, mask, data] = if write { [1, 2, 0] } else { [0, 1, 2] };
        let (operand, element) = (&site.inst.operands[pointers], site.inst.operands[data].ty.scalar());
        let (size, packed) = (
            layout.store_size(element),
            matches!(site.intrinsic, Some(Intrinsic::ExpandLoad | Intrinsic::CompressStore)),
        );
        let (scattered, count) = (matches!(operand.ty, Type::Vector { .. }), args[data].len());
        let lanes_agree = args[mask].len() == count && (!scattered || args[pointers].len() == count);
        if !lanes_agree || layout.size_bits(element) != size * 8 || !matches!(operand.ty.scalar(), Type::Ptr(_)) {
            return Ok(None);
        }
        let align = site.argument_attrs(pointers).int(Attribute::Align).unwrap_or(1);
        let (length, zero) =
            (self.w.t.int(self.w.address_bits, size), self.w.t.zero(self.w.t.width(args[pointers][0].bits)));
        let (mut result, mut taken) = (Val::new(), zero);
        if write {
            self.note_capture(
                &site.inst.operands[data],
                &args[data],
                Capture::all(),
                Bounds::at_most(llrefine_term::Term::TRUE),
            );
        }
        for at in 0..count {
            let active = self.defined(args[mask][at], "a mask of poison or undef").bits;
            let (pointer, align) = if scattered {
                (args[pointers][at], align)
            } else if packed {
                let here = Lane { bits: self.w.t.add(args[pointers][0].bits, taken), ..args[pointers][0] };
                let further = self.w.plus(taken, size);
                taken = self.w.t.ite(active, further, taken);
                (here, if at == 0 { align } else { 1 })
            } else {
                (self.offset_pointer(args[pointers][0], at as u64 * size), align_at(align, at as u64 * size))
            };
            self.check_argument_access(
                site,
                pointers,
                Reach { inst: site.inst, operand, pointer, length, align },
                write,
                active,
            );
            if write {
                self.write_value(pointer, element, &args[data][at..=at], align, active);
            } else {
                let loaded = self.read_value(pointer, element, align)?[0];
                result.push(self.w.pick(active, loaded, args[data][at]));
            }
        }
        Ok(Some(result))
    }
}
