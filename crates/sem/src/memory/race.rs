//! LangRef "Atomic Memory Ordering Constraints": `unordered` accesses are plain ones, except that they may race.
//!
//! Where the source has any, another thread may be accessing the watched byte atomically, so many bytes at a time. Only an
//! atomic access of that width is safe from it. So the target may not split such an access, repeat it or make it plain.

use super::{Manner, Reach};
use crate::attr::Rule;
use crate::exec::Exec;
use crate::value::Val;
use llrefine_ir::{Function, Inst, Module, Op, Ordering};
use llrefine_term::Term;

const WIDTH_BITS: u32 = 16;

pub(super) struct Races {
    possible: bool,
    /// When an atomic access of this side covers the watched byte.
    claimed: Term,
}

impl Races {
    pub fn of(module: &Module, source: &Function) -> Races {
        let is_unordered = |inst: &Inst| match &inst.op {
            Op::Load(access) | Op::Store(access) => {
                access.atomic.as_ref().is_some_and(|it| it.ordering == Ordering::Unordered)
            }
            Op::Call(_) => inst.operands.len() == 4 && Manner::of(module, inst).atomic.is_some(),
            _ => false,
        };
        Races { possible: llrefine_ir::edit::insts(source).any(is_unordered), claimed: Term::FALSE }
    }
}

impl<'a> Exec<'a, '_> {
    /// How many bytes the other thread accesses at once; zero if there is none.
    fn racing_width(&mut self) -> Term {
        self.w.timeless(0, |w| w.var("racing width", &[], WIDTH_BITS))
    }

    /// When another thread is at the bytes of an access.
    fn is_racing(&mut self, reach: Reach<'a>) -> Term {
        let (covers, width) = (self.w.covers_watched_byte(reach.pointer, reach.length), self.racing_width());
        let racing = self.w.nonzero(width);
        self.w.t.and(covers, racing)
    }

    /// A write that is not safe from the race is undefined. Gives when a read is not, and so sees no whole value.
    pub(super) fn check_race(&mut self, reach: Reach<'a>, manner: Manner, write: bool, active: Term) -> Term {
        if !self.accesses.races.possible {
            return Term::FALSE;
        }
        let (racing, width) = (self.is_racing(reach), self.racing_width());
        let racing = self.w.t.and(active, racing);
        let is_safe = manner.atomic.map_or(Term::FALSE, |bytes| self.w.equals(width, bytes));
        if manner.atomic.is_some() {
            let claimed = self.w.t.and(self.w.guards.term(self.state.guard), racing);
            self.accesses.races.claimed = self.w.t.or(self.accesses.races.claimed, claimed);
        }
        let torn = self.w.and_not(racing, is_safe);
        if write {
            self.undefined_if(torn, "another thread may see part of a write that was atomic in the source");
        } else if !matches!(reach.inst.op, Op::Load(_)) {
            self.perhaps_undefined_if(torn, Rule::Race, &[]);
        }
        torn
    }

    /// What an `unordered` load gives: the value that it finds, or one that the other thread writes.
    pub(super) fn raced(&mut self, reach: Reach<'a>, mut value: Val) -> Val {
        let may_race = self.accesses.races.possible && Manner::of(self.module, reach.inst).atomic.is_some();
        let racing = if may_race { self.is_racing(reach) } else { Term::FALSE };
        if let ([lane], true) = (&mut value[..], racing != Term::FALSE) {
            let (place, width) = ([reach.pointer.bits], self.w.t.width(lane.bits));
            let (sees, other) = (
                self.w.choose_or("sees a racing write", 1, &place, 0),
                self.w.choose_or("racing write", width, &place, 0),
            );
            let sees = self.w.t.and(racing, sees);
            lane.bits = self.w.t.ite(sees, other, lane.bits);
        }
        value
    }

    /// Only a race that the source is prepared for makes a counterexample.
    pub(crate) fn doubt_unclaimed_race(&mut self) {
        if self.accesses.races.possible && self.w.follows() && self.w.sampler.is_none() {
            let width = self.racing_width();
            let racing = self.w.nonzero(width);
            let unclaimed = self.w.and_not(racing, self.accesses.races.claimed);
            self.w.doubt_everywhere(unclaimed, "it needs a race on bytes that the source does not access atomically");
        }
    }
}
