//! LangRef "initializes", where only the target promises it: one byte, which may be any in the ranges, must be written
//! before it is read and before the function returns.

use super::exec::Exec;
use super::lane::Lane;
use llrefine_ir::{Attr, Attrs, Operand};
use llrefine_term::Term;

/// The byte that is followed for one parameter.
pub(super) struct Watch {
    parameter: usize,
    address: Term,
    /// When it lies in the ranges and no write so far has covered it.
    unwritten: Term,
}

pub(super) fn ranges(attrs: &Attrs) -> impl Iterator<Item = (i64, i64)> + '_ {
    attrs
        .0
        .iter()
        .filter_map(|attr| if let Attr::Initializes(ranges) = attr { Some(ranges) } else { None })
        .flatten()
        .copied()
}

impl Exec<'_, '_> {
    /// Starts to follow a parameter of the target. False if that cannot be done.
    pub(super) fn watch_initialisation(&mut self, parameter: usize) -> bool {
        let attrs = &self.led.1.param_attrs[parameter];
        let is_new = !ranges(attrs).eq(ranges(&self.contract.1.param_attrs[parameter]));
        if self.w.follows() || !is_new || parameter >= 64 {
            return false;
        }
        let offset = self.w.timeless(0, |w| w.var("initialised byte", &[], w.address_bits));
        let within = |(low, high): (i64, i64)| {
            let (distance, length) = (self.w.plus(offset, low.wrapping_neg() as u64), high.wrapping_sub(low) as u64);
            let length = self.w.t.int(self.w.address_bits, length);
            self.w.t.ult(distance, length)
        };
        let within: Vec<Term> = ranges(attrs).map(within).collect();
        let start = self.w.address(self.run.arguments[parameter][0]);
        let watch = Watch { parameter, address: self.w.t.add(start, offset), unwritten: self.w.t.any(within) };
        self.watches.push(watch);
        true
    }

    /// An access where `active` holds: of `length` bytes, or of any in the block.
    pub(super) fn note_initialisation(
        &mut self,
        operand: &Operand,
        pointer: Lane,
        length: Option<Term>,
        write: bool,
        active: Term,
    ) {
        for at in 0..self.watches.len() {
            let (origin, Watch { parameter, address, unwritten }) = (self.outermost_origin(operand), &self.watches[at]);
            let (bit, address, unwritten) = (1 << parameter, *address, *unwritten);
            let start = self.w.address(pointer);
            let distance = self.w.t.sub(address, start);
            let covers = length.map_or(Term::TRUE, |length| self.w.t.ult(distance, length));
            let covers = self.w.t.and(active, covers);
            if write && origin == (llrefine_ir::analysis::Origin { parameters: bit, ..Default::default() }) {
                let written = self.w.t.and(self.w.guards.term(self.state.guard), covers);
                self.watches[at].unwritten = self.w.and_not(unwritten, written);
            } else if !write && (origin.parameters & bit != 0 || origin.unknown && self.frames[0].captured & bit != 0) {
                let early = self.w.t.and(covers, unwritten);
                self.perhaps_undefined_if(early, "a read before what `initializes` promises");
            }
        }
    }

    pub(super) fn keep_initialisation_promises(&mut self) {
        let unwritten = self.w.t.any(self.watches.iter().map(|watch| watch.unwritten));
        self.perhaps_undefined_if(unwritten, "a return before what `initializes` promises");
    }
}
