//! LangRef "Atomic Memory Ordering Constraints": `unordered` accesses are plain ones, except that they may race.
//!
//! Where the source has any, another thread may be accessing the watched byte atomically, so many bytes at a time. Only an
//! atomic access of that width is safe from it. So the target may not split such an access, repeat it or make it plain.

use super::{HANDLE_BITS, permission};
use super::{Manner, Reach};
use crate::Unknown;
use crate::attr;
use crate::attr::Rule;
use crate::exec::Exec;
use crate::value;
use crate::value::Val;
use crate::world::World;
use llrefine_ir::{Function, Inst, Module, Op, Ordering};
use llrefine_term::Term;

const WIDTH_BITS: u32 = 16;

pub(super) struct Races {
    pub(super) possible: bool,
    /// When an atomic access of this side covers the watched byte.
    claimed: Term,
}

impl Races {
    pub fn of<'a>(module: &Module, bodies: impl Iterator<Item = &'a Function>) -> Races {
        let is_unordered = |inst: &Inst| match &inst.op {
            Op::Load(access) | Op::Store(access) => {
                access.atomic.as_ref().is_some_and(|it| it.ordering == Ordering::Unordered)
            }
            Op::Call(_) => inst.operands.len() == 4 && Manner::of(module, inst).atomic.is_some(),
            _ => false,
        };
        Races { possible: bodies.flat_map(llrefine_ir::edit::insts).any(is_unordered), claimed: Term::FALSE }
    }
}

/// How many bytes the other thread accesses at once; zero if there is none.
fn racing_width(w: &mut World) -> Term {
    w.in_instance(0, |w| w.var(Unknown::RacingWidth, &[], WIDTH_BITS))
}

/// When another thread is at the bytes of an access.
fn is_racing<'a>(w: &mut World, reach: Reach<'a>) -> Term {
    let of_callers = permission::covers_watched_byte(w, reach.pointer, reach.length);
    let of_local = permission::covers_watched_byte_of_local(w, reach.pointer, reach.length);
    let (covers, width) = (w.t.or(of_callers, of_local), racing_width(w));
    let racing = w.nonzero(width);
    let is_guessed = w.t.and(of_local, racing);
    w.approximate_if(is_guessed, "it is not known when another thread can reach a local");
    w.t.and(covers, racing)
}

/// A write that is not safe from the race is undefined. Gives when a read is not, and so sees no whole value.
pub(super) fn check_race<'a>(
    x: &mut Exec<'a, '_>,
    reach: Reach<'a>,
    manner: Manner,
    write: bool,
    active: Term,
) -> Term {
    if !x.accesses.races.possible {
        return Term::FALSE;
    }
    let (racing, width) = (is_racing(x.w, reach), racing_width(x.w));
    let racing = x.w.t.and(active, racing);
    let is_safe = manner.atomic.map_or(Term::FALSE, |bytes| x.w.equals(width, bytes));
    if manner.atomic.is_some() {
        let claimed = x.w.t.and(x.w.guards.term(x.state.guard), racing);
        x.accesses.races.claimed = x.w.t.or(x.accesses.races.claimed, claimed);
    }
    if let Op::Load(access) | Op::Store(access) = &reach.inst.op
        && let Some(scope) = access.atomic.as_ref().and_then(|atomic| atomic.scope.as_ref())
    {
        // LangRef "syncscope": the other thread may be outside the scope.
        let scope = x.w.intern(scope);
        let scope = x.w.t.int(HANDLE_BITS, scope.into());
        attr::perhaps_undefined_if(x, racing, Rule::Race, &[scope]);
    }
    let torn = x.w.and_not(racing, is_safe);
    if write {
        x.undefined_if(torn, "another thread may see part of a write that was atomic in the source");
    } else if !matches!(reach.inst.op, Op::Load(_)) {
        attr::perhaps_undefined_if(x, torn, Rule::Race, &[]);
        x.w.approximate_if(racing, "what a copy reads during a race is not modelled");
    }
    torn
}

/// The other thread may see what an `unordered` store writes, so the target may store only values that the source does.
pub(super) fn show_stored<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>, value: &Val) {
    let is_atomic = x.accesses.races.possible && Manner::of(x.module, reach.inst).atomic.is_some();
    // The value of a lone atomic write is compared where it is left, unless a plain write races in its place.
    let writes = |inst: &&Inst| inst.is_atomic() && !matches!(inst.op, Op::Load(_));
    let is_lone = |x: &Exec| {
        let runs_once = !x.frame().is_in_a_loop() && x.inlined.is_empty();
        runs_once && llrefine_ir::edit::insts(x.target.function).filter(writes).count() == 1
    };
    if is_atomic && (x.w.is_source() || !is_lone(x)) {
        let racing = is_racing(x.w, reach);
        for lane in value {
            attr::perhaps_undefined_if(x, racing, Rule::Race, &[lane.bits, lane.poison]);
        }
    }
}

/// What an `unordered` load gives: the value that it finds, or one that the other thread writes.
pub(super) fn raced<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>, mut value: Val) -> Val {
    let may_race = x.accesses.races.possible && Manner::of(x.module, reach.inst).atomic.is_some();
    let racing = if may_race { is_racing(x.w, reach) } else { Term::FALSE };
    for lane in value.iter_mut().filter(|_| racing != Term::FALSE) {
        let (place, width) = ([reach.pointer.bits], x.w.t.width(lane.bits));
        let (sees, other) = (
            value::choose_or(x.w, Unknown::SeesRacingWrite, 1, &place, 0),
            value::choose_or(x.w, Unknown::RacingWrite, width, &place, 0),
        );
        let sees = x.w.t.and(racing, sees);
        lane.bits = x.w.t.ite(sees, other, lane.bits);
    }
    value
}

/// Only a race that the source is prepared for makes a counterexample.
pub(crate) fn approximate_unclaimed_race(x: &mut Exec) {
    if x.accesses.races.possible && x.w.is_source() && x.w.sampler.is_none() {
        let width = racing_width(x.w);
        let racing = x.w.nonzero(width);
        let unclaimed = x.w.and_not(racing, x.accesses.races.claimed);
        x.w.approximate_anywhere_if(unclaimed, "it needs a race on bytes that the source does not access atomically");
    }
}
