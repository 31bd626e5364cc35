//! LangRef "initializes". One byte, which may be any in the ranges, must be written by a plain store before it is read
//! and before the function returns. Where both sides make the promise, the target may break it only as the source does.

use super::provenance;
use super::rule;
use super::{Bounds, Rule, initialised_ranges};
use crate::Unknown;
use crate::exec::Exec;
use crate::memory;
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

/// Starts to follow a parameter of the outermost function.
pub(super) fn watch_initialisation(x: &mut Exec, parameter: usize) {
    let [old, attrs] = [x.source, x.target].map(|side| &side.function.param_attrs[parameter]);
    let is_new = !initialised_ranges(attrs).eq(initialised_ranges(old));
    if is_new && x.w.is_source() {
        return;
    }
    let offset = x.w.in_instance(0, |w| w.var(Unknown::InitialisedByte, &[], w.address_bits));
    let within = |(low, high): (i64, i64)| {
        let (distance, length) = (x.w.plus(offset, low.wrapping_neg() as u64), high.wrapping_sub(low) as u64);
        let length = x.w.t.int(x.w.address_bits, length);
        x.w.t.ult(distance, length)
    };
    let within: Vec<Term> = initialised_ranges(attrs).map(within).collect();
    let (start, may) = (memory::address(x.w, x.run.arguments[parameter][0]), x.w.t.any(within));
    // The summary of a loop does not show what its earlier iterations wrote.
    let sure = if is_new && x.w.precision.expand && x.w.sampler.is_none() { may } else { Term::FALSE };
    x.promises.watches.push(Watch { parameter, address: x.w.t.add(start, offset), unwritten: Bounds { sure, may } });
}

/// Notes the accesses of a callee. LangRef "initializes": where it `unwinds`, its writes may not have happened.
pub(crate) fn write_unless(x: &mut Exec, unwinds: Term, accesses: impl FnOnce(&mut Exec)) {
    let before = x.promises.watches.clone();
    accesses(x);
    for (watch, before) in x.promises.watches.iter_mut().zip(before) {
        watch.unwritten.may = x.w.t.ite(unwinds, before.unwritten.may, watch.unwritten.may);
    }
}

/// A summary of a loop does not show what its earlier iterations wrote, so the source is no longer known to break its promise.
pub(crate) fn forget_unwritten(x: &mut Exec) {
    if x.w.is_source() {
        x.promises.watches.clear();
    }
}

pub(crate) fn watches_initialisation(x: &Exec) -> bool {
    !x.promises.watches.is_empty()
}

/// An access of `length` bytes, or of any in the block, which happens `when`. Gives when a read is sure to see poison.
pub(crate) fn note_initialisation(
    x: &mut Exec,
    (operand, pointer): (&Operand, Lane),
    length: Option<Term>,
    (write, manner): (bool, Manner),
    when: Bounds,
) -> Term {
    let mut hidden = Term::FALSE;
    for at in 0..x.promises.watches.len() {
        let Watch { parameter, address, unwritten } = x.promises.watches[at];
        let start = memory::address(x.w, pointer);
        let distance = x.w.t.sub(address, start);
        let covers = length.map_or(Bounds::at_most(Term::TRUE), |length| Bounds::exactly(x.w.t.ult(distance, length)));
        let based = provenance::based_on(x, (0, provenance::outermost_origin(x, operand)), pointer, parameter);
        let through = rule::both(x.w, based, when);
        let accessed = rule::both(x.w, through, covers);
        let early = rule::both(x.w, accessed, unwritten);
        if !write {
            rule::perhaps_undefined_if(x, early.may, Rule::Initializes(parameter), &[]);
            hidden = x.w.t.or(hidden, early.sure);
        } else if manner != Manner::PLAIN {
            let why = "a volatile or atomic write to what `initializes` has not yet initialised";
            rule::undefined_within(x, early, why, Rule::Initializes(parameter), &[]);
        } else {
            let written = rule::both(x.w, accessed, Bounds::exactly(x.w.guards.term(x.state.guard)));
            let (sure, may) = (x.w.and_not(unwritten.sure, written.may), x.w.and_not(unwritten.may, written.sure));
            x.promises.watches[at].unwritten = Bounds { sure, may };
        }
    }
    hidden
}

pub(super) fn keep_initialisation_promises(x: &mut Exec) {
    for Watch { parameter, unwritten, .. } in x.promises.watches.clone() {
        let why = "`initializes` makes undef of a byte that the function does not write";
        rule::undefined_within(x, unwritten, why, Rule::Initializes(parameter), &[]);
    }
}
