//! LangRef "initializes", where only the target promises it. One byte, which may be any in the ranges, must be written
//! by a plain store before it is read and before the function returns.

use super::{Bounds, Rule, initialised_ranges};
use crate::exec::Exec;
use crate::memory::Manner;
use crate::value::Lane;
use llrefine_ir::Operand;
use llrefine_term::Term;

/// The byte that is followed for one parameter.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    parameter: usize,
    address: Term,
    /// Whether it lies in the ranges, and no write so far has covered it.
    unwritten: Bounds,
}

impl Exec<'_, '_> {
    /// Starts to follow a parameter of the target. False if the source makes the same promise.
    pub(super) fn watch_initialisation(&mut self, parameter: usize) -> bool {
        let attrs = &self.led.1.param_attrs[parameter];
        if initialised_ranges(attrs).eq(initialised_ranges(&self.contract.1.param_attrs[parameter])) {
            return false;
        }
        let offset = self.w.timeless(0, |w| w.var("initialised byte", &[], w.address_bits));
        let within = |(low, high): (i64, i64)| {
            let (distance, length) = (self.w.plus(offset, low.wrapping_neg() as u64), high.wrapping_sub(low) as u64);
            let length = self.w.t.int(self.w.address_bits, length);
            self.w.t.ult(distance, length)
        };
        let within: Vec<Term> = initialised_ranges(attrs).map(within).collect();
        let (start, may) = (self.w.address(self.run.arguments[parameter][0]), self.w.t.any(within));
        // The summary of a loop does not show what its earlier iterations wrote.
        let sure = if self.w.precision.expand && self.w.sampler.is_none() { may } else { Term::FALSE };
        self.promises.watches.push(Watch {
            parameter,
            address: self.w.t.add(start, offset),
            unwritten: Bounds { sure, may },
        });
        true
    }

    pub(crate) fn watches_initialisation(&self) -> bool {
        !self.promises.watches.is_empty()
    }

    /// An access of `length` bytes, or of any in the block, which happens `when`. Gives when a read is sure to see poison.
    pub(crate) fn note_initialisation(
        &mut self,
        (operand, pointer): (&Operand, Lane),
        length: Option<Term>,
        (write, manner): (bool, Manner),
        when: Bounds,
    ) -> Term {
        let mut hidden = Term::FALSE;
        for at in 0..self.promises.watches.len() {
            let Watch { parameter, address, unwritten } = self.promises.watches[at];
            let start = self.w.address(pointer);
            let distance = self.w.t.sub(address, start);
            let covers =
                length.map_or(Bounds::at_most(Term::TRUE), |length| Bounds::exactly(self.w.t.ult(distance, length)));
            let based = self.based_on((0, self.outermost_origin(operand)), pointer, parameter);
            let through = self.both(based, when);
            let accessed = self.both(through, covers);
            let early = self.both(accessed, unwritten);
            if !write {
                self.perhaps_undefined_if(early.may, Rule::Initializes(parameter), &[]);
                hidden = self.w.t.or(hidden, early.sure);
            } else if manner != Manner::PLAIN {
                let why = "a volatile or atomic write to what `initializes` has not yet initialised";
                self.undefined_within(early, why, Rule::Initializes(parameter), &[]);
            } else {
                let written = self.both(accessed, Bounds::exactly(self.w.guards.term(self.state.guard)));
                let (sure, may) =
                    (self.w.and_not(unwritten.sure, written.may), self.w.and_not(unwritten.may, written.sure));
                self.promises.watches[at].unwritten = Bounds { sure, may };
            }
        }
        hidden
    }

    pub(super) fn keep_initialisation_promises(&mut self) {
        for Watch { parameter, unwritten, .. } in self.promises.watches.clone() {
            let why = "`initializes` makes undef of a byte that the function does not write";
            self.undefined_within(unwritten, why, Rule::Initializes(parameter), &[]);
        }
    }
}
