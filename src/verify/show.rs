//! Values, as a model has them, in the words that a counterexample uses.

use llrefine_ir::{Type, global_name, local_name};
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::memory;
use llrefine_sem::value;
use llrefine_sem::{Guard, Lane, OBJECT, Role, World, lane_types};
use llrefine_term::{Evaluator, Model, Term};

pub struct Shower<'w> {
    pub w: &'w mut World,
    pub model: Model,
    values: Evaluator,
    /// The foreign blocks, in the order in which they were first shown.
    pub blocks: Vec<u64>,
}

pub fn integer(bits: &Bits) -> String {
    let (unsigned, digits) = (bits.to_big(), bits.width().div_ceil(4) as usize);
    match bits.is_negative() && bits.width() > 1 {
        true => format!("#x{unsigned:0digits$x} ({unsigned}, {})", bits.to_signed_big()),
        false => format!("#x{unsigned:0digits$x} ({unsigned})"),
    }
}

pub fn number(ty: &Type, bits: &Bits) -> String {
    let Type::Float(kind) = ty else { return integer(bits) };
    match llrefine_sem::pure::format(*kind) {
        Ok(format) => format!("#x{:01$x} ({2})", bits.to_big(), bits.width() as usize / 4, format.to_decimal(bits)),
        Err(_) => integer(bits),
    }
}

impl<'w> Shower<'w> {
    pub fn new(w: &'w mut World, model: Model) -> Shower<'w> {
        Shower { w, model, values: Evaluator::default(), blocks: Vec::new() }
    }

    pub fn bits(&mut self, term: Term) -> Bits {
        self.values.value(&self.w.t, &mut self.model, term)
    }

    pub fn holds(&mut self, condition: Term) -> bool {
        !self.bits(condition).is_zero()
    }

    pub fn reaches(&mut self, guard: Guard) -> bool {
        self.holds(self.w.guards.term(guard))
    }

    pub fn value(&mut self, role: Role, ty: &Type, lanes: &[Lane]) -> String {
        let shown: Vec<String> =
            lanes.iter().zip(lane_types(ty)).map(|(lane, ty)| self.lane(role, ty, *lane)).collect();
        match ty {
            Type::Vector { .. } => format!("< {} >", shown.join(", ")),
            Type::Struct(_) | Type::Array { .. } => format!("{{ {} }}", shown.join(", ")),
            _ => shown.concat(),
        }
    }

    pub fn lane(&mut self, role: Role, ty: &Type, lane: Lane) -> String {
        if self.holds(lane.poison) {
            return "poison".into();
        }
        let (bits, free) = (self.bits(lane.bits), self.w.free_mask(lane));
        let is_input = self.w.is(lane.varies, Unknown::IsUndef) && value::is_input(self.w, lane);
        if self.bits(free).is_ones() || is_input && self.holds(lane.varies) {
            return "undef".into();
        }
        let shown = match ty {
            Type::Ptr(_) => self.pointer(role, lane),
            _ => number(ty, &bits),
        };
        if self.holds(lane.varies) { format!("{shown} [based on undef]") } else { shown }
    }

    /// A block by its name, or by a number of its own, and the offset in it.
    pub fn pointer(&mut self, role: Role, pointer: Lane) -> String {
        let address = memory::address(self.w, pointer);
        let (address, number) = (self.bits(address), self.bits(pointer.block).to_u64().unwrap_or(0));
        let object = number.checked_sub(OBJECT).and_then(|id| self.w.blocks.of(role).objects.get(&(id as u32)));
        let (name, base) = match (number, object) {
            (0, _) => ("null".into(), self.w.t.zero(address.width())),
            (_, Some(object)) if object.kind.is_constant() => (global_name(&object.key.name), object.base),
            (_, Some(object)) if object.key.name.contains([' ', '(']) => {
                (format!("block({})", object.key.name), object.base)
            }
            (_, Some(object)) => (local_name(&object.key.name), object.base),
            _ => {
                let block = self.w.t.int(llrefine_sem::BLOCK_BITS, number);
                let global = self.w.blocks.globals.get(number as usize - 1).map(|global| global_name(&global.name));
                self.blocks.extend((global.is_none() && !self.blocks.contains(&number)).then_some(number));
                let position = self.blocks.iter().position(|known| *known == number).unwrap_or(0);
                (global.unwrap_or_else(|| format!("block{}", position + 1)), memory::foreign_extent(self.w, block).0)
            }
        };
        // A model leaves an address that does not matter at zero, even where no block can lie.
        let may_be_at_null = number != 0 && self.w.blocks.null_is_valid;
        match address.sub(&self.bits(base)) {
            _ if may_be_at_null && address.is_zero() && self.bits(base).is_zero() => format!("{name} (at null)"),
            offset if offset.is_zero() => name,
            offset if offset.is_negative() => format!("{name} - {}", offset.neg().to_big()),
            offset => format!("{name} + {}", offset.to_big()),
        }
    }
}
