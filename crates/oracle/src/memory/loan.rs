//! What an argument's attributes say of the pointers that are based on it.
//!
//! Passing a pointer makes a *loan*, which every copy of it then carries, through memory and aggregates too.

use super::access::{Access, Place};
use super::{Byte, Kind, ObjectId};
use crate::call::Promises;
use crate::machine::Machine;
use crate::stop::{Rule, Step};
use crate::value::{Lane, Scalar};
use llrefine_ir::{Attr, Attribute, Captured, Captures};
use rustc_hash::FxHashSet;

pub type LoanId = usize;

const EVERYTHING: Captured = Captured { address_is_null: true, address: true, read_provenance: true, provenance: true };

pub struct Loan {
    /// When the call started.
    pub frame: u64,
    /// The call is in progress. After it, only `captures` still counts.
    pub is_active: bool,
    pub is_noalias: bool,
    pub is_nofree: bool,
    /// Any of `readnone`, `readonly` and `writeonly`.
    limits: Vec<Attribute>,
    captures: Captures,
    /// The row that `captures` comes from.
    captures_rule: Rule,
    /// `dead_on_return` or `dead_on_unwind`.
    death: Option<Attribute>,
    /// The object, and the addresses in it that `initializes` names and that are not yet written.
    uninitialized: Option<(ObjectId, FxHashSet<u64>)>,
    /// The writes through it, if it has a `death`.
    writes: Vec<Place>,
    /// The writes of it, if it may not be captured.
    copies: Vec<Place>,
}

fn both(a: Captured, b: Captured, combine: fn(bool, bool) -> bool) -> Captured {
    Captured {
        address_is_null: combine(a.address_is_null, b.address_is_null),
        address: combine(a.address, b.address),
        read_provenance: combine(a.read_provenance, b.read_provenance),
        provenance: combine(a.provenance, b.provenance),
    }
}

impl Loan {
    /// One whose call is over, and that leaves the pointer with `rights`.
    pub fn leaving(rights: Captured, captures_rule: Rule) -> Loan {
        Loan {
            frame: 0,
            is_active: false,
            is_noalias: false,
            is_nofree: false,
            limits: Vec::new(),
            captures: Captures { ret: rights, other: rights },
            captures_rule,
            death: None,
            uninitialized: None,
            writes: Vec::new(),
            copies: Vec::new(),
        }
    }

    /// `None` if the attributes restrict nothing.
    pub fn of(frame: u64, promises: Promises) -> Option<Loan> {
        let mut loan = Loan { frame, is_active: true, ..Loan::leaving(EVERYTHING, Attribute::Captures.into()) };
        let mut restricts = false;
        for attr in promises.iter() {
            match (attr, attr.kind()) {
                (Attr::Captures(own), _) => {
                    loan.captures.ret = both(loan.captures.ret, both(own.ret, own.other, |a, b| a || b), |a, b| a && b);
                    loan.captures.other = both(loan.captures.other, own.other, |a, b| a && b);
                }
                (_, Some(kind @ (Attribute::ReadNone | Attribute::ReadOnly | Attribute::WriteOnly))) => {
                    loan.limits.push(kind)
                }
                (_, Some(Attribute::DeadOnReturn)) => loan.death = Some(Attribute::DeadOnReturn),
                (_, Some(Attribute::DeadOnUnwind)) => loan.death = loan.death.or(Some(Attribute::DeadOnUnwind)),
                (_, Some(Attribute::NoAlias)) => loan.is_noalias = true,
                (_, Some(Attribute::NoFree)) => loan.is_nofree = true,
                (_, Some(Attribute::Initializes)) => {}
                _ => continue,
            }
            restricts = true;
        }
        restricts.then_some(loan)
    }

    pub fn allow_capture(&mut self) {
        self.captures = Captures { ret: EVERYTHING, other: EVERYTHING };
    }

    /// One that only marks a pointer as argument memory.
    pub fn plain(frame: u64) -> Loan {
        Loan { frame, is_active: true, ..Loan::leaving(EVERYTHING, Attribute::Captures.into()) }
    }
}

impl Machine<'_> {
    pub fn lend(&mut self, lane: &Lane, loan: Loan) -> Lane {
        self.loans.push(loan);
        let still_counts = |id: &LoanId| self.loans[*id].is_active || self.loans[*id].captures.other != EVERYTHING;
        lane.map_listed(|pointer| {
            // It is not clear that a pointer to no object can be captured.
            if pointer.object().is_none() && !self.is_source() {
                return pointer.clone();
            }
            pointer.with_loans(
                pointer.loans().iter().copied().filter(still_counts).chain([self.loans.len() - 1]).collect(),
            )
        })
    }

    /// LangRef "initializes", for the loan that was made last.
    pub fn expect_initialization(&mut self, pointer: &Scalar, ranges: &[(i64, i64)]) -> Step<()> {
        let Some(object) = pointer.object() else {
            return self.perhaps_undefined("`initializes` on a pointer to no object");
        };
        for (low, high) in ranges {
            self.spend(high.abs_diff(*low) / 16)?;
            if !self.is_dereferenceable(&pointer.advanced(*low as u64), high.abs_diff(*low))? {
                return self.perhaps_undefined("`initializes` names bytes that are not there");
            }
            let addresses = (*low..*high).map(|offset| pointer.address().wrapping_add_signed(offset));
            let last = self.loans.len() - 1;
            self.loans[last].uninitialized.get_or_insert((object, FxHashSet::default())).1.extend(addresses);
        }
        Ok(())
    }

    /// What may be learnt of a pointer, or done with it, once the calls that it was lent to are over.
    pub fn rights(&self, pointer: &Scalar) -> Captured {
        pointer
            .loans()
            .iter()
            .fold(EVERYTHING, |rights, id| both(rights, self.loans[*id].captures.other, |a, b| a && b))
    }

    /// Blames the loans that keep the caller from using a pointer.
    pub fn note_lost_rights(&mut self, pointer: &Scalar) {
        for id in pointer.loans() {
            if !self.loans[*id].captures.other.provenance {
                self.note_violation(self.loans[*id].captures_rule);
            }
        }
    }

    /// LangRef "Pointer Capture": the outside world learns a pointer's address, or only whether it is null.
    pub fn reveal_address(&mut self, pointer: &Scalar, only_if_null: bool) -> Step<()> {
        for id in pointer.loans() {
            let Loan { captures: Captures { other, .. }, captures_rule, .. } = self.loans[*id];
            if !(other.address || (only_if_null && other.address_is_null)) {
                return Err(self.violation(captures_rule, "an address is captured that may not be"));
            }
        }
        Ok(())
    }

    pub(super) fn is_read_only(&self, pointer: &Scalar) -> bool {
        let mut loans = pointer.loans().iter().map(|id| &self.loans[*id]);
        loans.any(|loan| loan.is_active && loan.limits.contains(&Attribute::ReadOnly))
    }

    pub(super) fn forbids_reading(&self, pointer: &Scalar) -> bool {
        let mut loans = pointer.loans().iter().map(|id| &self.loans[*id]);
        loans.any(|loan| loan.is_active && loan.limits.iter().any(|limit| *limit != Attribute::ReadOnly))
    }

    /// Returns the time before which writes are hidden from a read; see `check_frames`.
    pub(super) fn check_loans(&mut self, pointer: &Scalar, write: bool) -> Step<u64> {
        let mut hidden_before = 0;
        for id in pointer.loans() {
            let Loan { frame, is_active, captures: Captures { other, .. }, captures_rule, .. } = self.loans[*id];
            let has = |kind| is_active && self.loans[*id].limits.contains(&kind);
            let may_outlive = if write { other.provenance } else { other.read_provenance };
            if !is_active && !may_outlive {
                let why = "an access through a pointer whose provenance may not be captured";
                return Err(self.violation(captures_rule, why));
            } else if has(Attribute::ReadNone) {
                return Err(self.violation(Attribute::ReadNone, "an access through a `readnone` argument"));
            } else if write && has(Attribute::ReadOnly) {
                return Err(self.violation(Attribute::ReadOnly, "a write through a `readonly` argument"));
            } else if !write && has(Attribute::WriteOnly) {
                self.note_violation(Attribute::WriteOnly);
                hidden_before = hidden_before.max(frame);
            }
        }
        Ok(hidden_before)
    }

    /// LangRef "initializes": a byte that is not yet initialised reads as poison.
    pub(super) fn is_uninitialized(&mut self, pointer: &Scalar, index: u64) -> bool {
        let address = pointer.address().wrapping_add(index);
        let mut pending = pointer.loans().iter().filter_map(|id| self.loans[*id].uninitialized.as_ref());
        let is_pending = pending.any(|(_, addresses)| addresses.contains(&address));
        if is_pending {
            self.note_violation(Attribute::Initializes);
        }
        is_pending
    }

    pub(super) fn write_through_loans(
        &mut self,
        pointer: &Scalar,
        place: Place,
        bytes: &[Byte],
        access: &Access,
    ) -> Step<()> {
        if (access.is_volatile || access.ordering.is_some())
            && (0..place.size).any(|at| self.is_uninitialized(pointer, at))
        {
            return Err(
                self.violation(Attribute::Initializes, "a volatile or atomic write to a byte not yet initialised")
            );
        }
        for id in pointer.loans() {
            let loan = &mut self.loans[*id];
            if let Some((_, addresses)) = &mut loan.uninitialized {
                (0..place.size).for_each(|at| _ = addresses.remove(&(pointer.address() + at)));
            }
        }
        self.note_write_for_loans(pointer, place);
        for (offset, byte) in place.offsets().zip(bytes) {
            let Byte::Part { lane, significance: 0, .. } = byte else { continue };
            for id in lane.listed().iter().flat_map(Scalar::loans) {
                let loan = &mut self.loans[*id];
                if loan.is_active && !loan.captures.other.address {
                    loan.copies.push(Place { offset, size: 1, ..place });
                }
            }
        }
        Ok(())
    }

    pub fn note_write_for_loans(&mut self, pointer: &Scalar, place: Place) {
        for id in pointer.loans() {
            let loan = &mut self.loans[*id];
            if loan.is_active && loan.death.is_some() {
                loan.writes.push(place);
            }
        }
    }

    /// LangRef "captures": what is returned keeps the rights that are given for the return value.
    pub fn return_loans(&mut self, lane: &Lane, frame: u64) -> Step<Lane> {
        let mut members = Vec::new();
        for pointer in lane.listed() {
            let mut loans = smallvec::SmallVec::from(pointer.loans());
            for id in &mut loans {
                let Loan { frame: own, captures: Captures { ret, other }, captures_rule, .. } = self.loans[*id];
                if own == frame && !ret.address && (self.is_source() || !ret.read_provenance) {
                    return Err(self.violation(captures_rule, "a pointer is returned that may not be captured"));
                } else if own == frame && ret != other {
                    self.loans.push(Loan::leaving(ret, captures_rule));
                    *id = self.loans.len() - 1;
                }
            }
            members.push(pointer.with_loans(loans));
        }
        Ok(if members.is_empty() { lane.clone() } else { Lane::any_of(members) })
    }

    /// Ends a loan, when its call returns or unwinds and the callee's stack is gone.
    pub fn end_loan(&mut self, id: LoanId, unwinds: bool) -> Step<()> {
        let loan = &mut self.loans[id];
        loan.is_active = false;
        let (writes, copies) = (std::mem::take(&mut loan.writes), std::mem::take(&mut loan.copies));
        let (death, rights) =
            (loan.death.filter(|kind| unwinds || *kind == Attribute::DeadOnReturn), loan.captures.other);
        if let Some((object, addresses)) = loan.uninitialized.take().filter(|_| !unwinds) {
            // LangRef writes undef here, but also lets the attribute be dropped, which would leave poison in place.
            let unwritten = if self.is_source() { Byte::Poison } else { Byte::UNDEF };
            for address in addresses {
                self.note_violation(Attribute::Initializes);
                let offset = address - self.object(object)?.address;
                if matches!(self.peek(object, offset)?, Byte::Part { is_pointer: true, .. }) {
                    self.perhaps_undefined("`initializes` erases a pointer, which may be captured without it")?;
                }
                self.poke(object, offset, unwritten.clone())?;
                // For the target's callers that promise the same, this counts as the write.
                let is_target = !self.is_source();
                let callers = self.loans.iter_mut().filter(|_| is_target).filter_map(|it| it.uninitialized.as_mut());
                callers.filter(|(own, _)| *own == object).for_each(|(_, pending)| _ = pending.remove(&address));
            }
        }
        for (kind, place) in death.into_iter().flat_map(|kind| writes.iter().map(move |place| (kind, place))) {
            self.note_violation(kind);
            place.offsets().try_for_each(|offset| self.poke(place.object, offset, Byte::Poison))?;
        }
        for place in copies {
            let Byte::Part { lane, .. } = self.peek(place.object, place.offset)? else { continue };
            let object = self.object(place.object)?;
            if !object.is_alive || !lane.listed().iter().any(|pointer| pointer.loans().contains(&id)) {
                continue;
            } else if matches!(object.kind, Kind::Heap { .. } | Kind::Stack { .. }) || rights.read_provenance {
                self.perhaps_undefined("a pointer is left where the caller may not look")?;
            } else {
                return Err(self.violation(Attribute::Captures, "a pointer is left in memory that may not be captured"));
            }
        }
        Ok(())
    }
}
