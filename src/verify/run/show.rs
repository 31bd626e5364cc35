//! The values and the memory of a run, as text.

use super::machine::Machine;
use super::scenario::spell_place;
use crate::verify::show::number;
use llrefine_ir::Type;
use llrefine_num::Bits;
use llrefine_sem::memory;
use llrefine_sem::{BLOCK_BITS, Lane, Location, OBJECT, Query, View, World, lane_types};
use llrefine_term::{Evaluator, Term};

/// The most members of an undef that are listed, and the most bytes of one write.
const MEMBERS: usize = 4;
const BYTES: u64 = 64;

impl Machine<'_> {
    pub fn show_value(&mut self, w: &mut World, lanes: &[Lane], ty: &Type) -> String {
        let text = self.show_lanes(w, lanes, lane_types(ty).into_iter(), false);
        match ty {
            Type::Vector { .. } => format!("< {text} >"),
            Type::Array { .. } | Type::Struct(_) => format!("{{ {text} }}"),
            _ => text,
        }
    }

    /// A lane past the end of `types` is taken for what it looks like.
    pub fn show_lanes<'t>(
        &mut self,
        w: &mut World,
        lanes: &[Lane],
        mut types: impl Iterator<Item = &'t Type>,
        typed: bool,
    ) -> String {
        let texts = lanes.iter().map(|lane| {
            let is_pointer = self.given.number(w, lane.block) != 0 && w.t.width(lane.bits) == w.address_bits;
            let ty = types.next().cloned().unwrap_or(if is_pointer {
                Type::Ptr(0)
            } else {
                Type::Int(w.t.width(lane.bits))
            });
            let text = self.show_lane(w, *lane, &ty);
            if typed { format!("{ty} {text}") } else { text }
        });
        texts.collect::<Vec<_>>().join(", ")
    }

    fn show_lane(&mut self, w: &mut World, lane: Lane, ty: &Type) -> String {
        if self.readings(w, lane.poison).is_some() {
            return "poison".into();
        }
        let (bits, block) = (self.given.specialise(w, lane.bits), self.given.number(w, lane.block));
        let mut members = vec![self.given.value(w, bits)];
        let mut is_new = Term::TRUE;
        while members.len() <= MEMBERS && w.t.as_const(bits).is_none() {
            let last = w.t.constant(members[members.len() - 1].clone());
            let differs = w.t.ne(lane.bits, last);
            is_new = w.t.and(is_new, differs);
            let Some(mut readings) = self.readings(w, is_new) else { break };
            members.push(Evaluator::default().value(&w.t, &mut readings, bits));
        }
        if members.len() > MEMBERS {
            return self.show_undef(w, lane.bits, &members[0]);
        }
        members.sort();
        let mut show = |member: &Bits| match ty {
            Type::Ptr(_) => spell_place(&self.given.place(w, block, member.zext(64).to_u64().unwrap_or(0))),
            _ => number(ty, member),
        };
        match &members[..] {
            [only] => show(only),
            _ => format!("undef({})", members.iter().map(show).collect::<Vec<_>>().join(" or ")),
        }
    }

    /// Finds the bits that every reading shares with `member`.
    fn show_undef(&mut self, w: &mut World, bits: Term, member: &Bits) -> String {
        let (mut fixed, first) = (Bits::ones(member.width()), w.t.constant(member.clone()));
        let difference = w.t.xor(bits, first);
        let open = self.given.specialise(w, difference);
        while !fixed.is_zero() {
            let mask = w.t.constant(fixed.clone());
            let changed = w.t.and(difference, mask);
            let (all, some) = (w.t.eq(changed, mask), w.nonzero(changed));
            let Some(mut readings) = self.readings(w, all).or_else(|| self.readings(w, some)) else { break };
            fixed = fixed.and(&Evaluator::default().value(&w.t, &mut readings, open).not());
        }
        let [mask, known] = [fixed.clone(), member.and(&fixed)].map(|bits| format!("#x{:x}", bits.to_big()));
        if fixed.is_zero() { "undef".into() } else { format!("undef, but {known} under the mask {mask}") }
    }

    /// What the function has written where `view` sees it, unless that was shown before.
    pub fn show_memory(&mut self, w: &mut World, view: &View) -> Vec<String> {
        let anything = view.memory.objects().map(|(id, _)| (id, Term::TRUE)).collect();
        let mut lines = Vec::new();
        for (range @ [block, address, length], shown) in self.written.clone() {
            let mut sees = |condition: &Term| self.given.number(w, *condition);
            let contents = match block.checked_sub(OBJECT).map(|id| id as u32) {
                Some(id) => view
                    .objects
                    .iter()
                    .find(|(seen, when)| *seen == id && sees(when) == 1)
                    .and(view.memory.object(id))
                    .map(|state| state.contents),
                None => (sees(&view.everything) == 1 || view.blocks.iter().any(|seen| sees(seen) == block))
                    .then_some(view.memory.shared),
            };
            let Some(contents) = contents else { continue };
            let size = if matches!(length, 2 | 4 | 8) { length } else { 1 };
            let parts = (0..length.min(BYTES)).step_by(size as usize).map(|offset| {
                let at = Location {
                    block: w.t.int(BLOCK_BITS, block),
                    address: w.t.int(w.address_bits, address.wrapping_add(offset)),
                };
                memory::read(
                    w,
                    contents,
                    Query { at, size: size as u32, align: 1, pointer: true, floor: None },
                    &anything,
                )
            });
            let parts: Vec<Lane> = parts.collect();
            let rest = if length > BYTES { format!(", and {} more bytes", length - BYTES) } else { String::new() };
            let text = self.show_lanes(w, &parts, std::iter::empty(), true) + &rest;
            if text != shown && length > 0 {
                lines.push(format!("memory {} = {text}", spell_place(&self.given.place(w, block, address))));
                self.written.insert(range, text);
            }
        }
        lines
    }
}
