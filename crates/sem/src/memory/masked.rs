//! LangRef "Masked Vector Load and Store Intrinsics", with gathers, scatters, expanding loads and compressing stores.

use super::bulk;
use super::storage;
use crate::attr;
use crate::attr::{Bounds, Capture};
use crate::call::Site;
use crate::exec::{Exec, Res};
use crate::memory::Reach;
use crate::memory::align_at;
use crate::value::{Lane, Val};
use llrefine_ir::Attribute;
use llrefine_ir::Intrinsic;
use llrefine_ir::Type;

/// Only the lanes that the mask selects touch memory, the lowest first. `None` if the elements are not whole bytes.
pub(crate) fn masked_access<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Val]) -> Res<Option<Val>> {
    let (layout, write) = (&x.module.layout, site.inst.ty == Type::Void);
    let [pointers, mask, data] = if write { [1, 2, 0] } else { [0, 1, 2] };
    let (operand, element) =
        (&site.inst.operands[pointers], if write { &site.inst.operands[data].ty } else { &site.inst.ty }.scalar());
    let (size, packed) =
        (layout.store_size(element), matches!(site.intrinsic, Some(Intrinsic::ExpandLoad | Intrinsic::CompressStore)));
    let (scattered, count) = (matches!(operand.ty, Type::Vector { .. }), args[data].len());
    let lanes_agree = args[mask].len() == count && (!scattered || args[pointers].len() == count);
    if !lanes_agree || layout.size_bits(element) != size * 8 || !matches!(operand.ty.scalar(), Type::Ptr(_)) {
        return Ok(None);
    }
    let align = site.argument_attrs(pointers).int(Attribute::Align).unwrap_or(1);
    let (length, zero) = (x.w.t.int(x.w.address_bits, size), x.w.t.zero(x.w.t.width(args[pointers][0].bits)));
    let (mut result, mut taken) = (Val::new(), zero);
    if write {
        attr::note_capture(
            x,
            &site.inst.operands[data],
            &args[data],
            attr::Route::Store,
            Capture::all(),
            Bounds::at_most(llrefine_term::Term::TRUE),
        );
    }
    for at in 0..count {
        let active = attr::defined(x, args[mask][at], "a mask of poison or undef").bits;
        let (pointer, align) = if scattered {
            (args[pointers][at], align)
        } else if packed {
            let here = Lane { bits: x.w.t.add(args[pointers][0].bits, taken), ..args[pointers][0] };
            let further = x.w.plus(taken, size);
            taken = x.w.t.ite(active, further, taken);
            (here, if at == 0 { align } else { 1 })
        } else {
            (storage::offset_pointer(x.w, args[pointers][0], at as u64 * size), align_at(align, at as u64 * size))
        };
        bulk::check_argument_access(
            x,
            site,
            pointers,
            Reach { inst: site.inst, operand, pointer, length, align },
            write,
            active,
        );
        if write {
            storage::write_value(x, pointer, element, &args[data][at..=at], align, active);
        } else {
            let loaded = storage::read_value(x, pointer, element, align)?[0];
            result.push(x.w.pick(active, loaded, args[data][at]));
        }
    }
    Ok(Some(result))
}
