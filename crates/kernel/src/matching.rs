//! Encodes the source beside the target, which is encoded already.
//!
//! Wherever a value or a state of the target is proved to refine the source's, the source goes on from the target's.
//! Every instruction is monotone, so that loses nothing but behaviours; and what follows has the same terms again.

use super::certificate::{Accepted, Spot, Trail};
use super::hints::{Candidate, Hints, Junction, Position};
use super::obligation::Obligation;
use super::plan::Invariant;
use super::prover::{Patience, Prover, Reach};
use super::relation::{Related, can_take, is_number_for_pointer, read_cell, region_differs};
use super::rereading::Tested;
use super::settle::Pending;
use super::summary::TargetRun;
use super::unrolled::unroll;
use super::workbench::Workbench;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BinaryOp, BlockId, Function, Inst, Op, ValueId};
use llrefine_num::Bits;
use llrefine_sem::{
    Event, Exec, Guard, Guide, Lane, Mem, Point, Res, Role, Shape, Snapshot, State, Val, exec, memory, value,
};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A loop of the source, run in step with one of the target.
pub struct Phase<'a> {
    pub related: Related<'a>,
    pub function: &'a Function,
    /// The value that each lane at the cut belongs to.
    pub owners: Vec<ValueId>,
    pub back: Option<Point>,
    pub steps: Range<usize>,
    pub touches: Range<usize>,
}

/// The instance of a pair of loops, or a number past those for a loop of the source alone; its cut; and its lanes.
pub(super) type ShapeKey = (u32, BlockId, usize);

/// One pass over the source.
pub(super) struct Matching<'a, 'r> {
    pub target: &'r TargetRun<'a>,
    pub prover: &'r mut Prover,
    pub hints: &'r mut dyn Hints<'a>,
    /// What goes into each proof that something of the target may be taken.
    pub effort: Effort,
    pub patience: Patience,
    pub keeps_poison: bool,
    /// What the source's loops are known to change, and whether this pass has found more.
    pub shapes: &'r mut FxHashMap<ShapeKey, Shape>,
    pub widened: bool,
    pub obligations: Vec<Obligation>,
    pub phases: Vec<Phase<'a>>,
    /// Those of each loop instance that the source has entered.
    pub invariants: FxHashMap<u32, Vec<Invariant>>,
    /// How many loops have been run to their end alone, and whether one is running.
    pub finished: u32,
    pub finishing: bool,
    /// Whether the iterations for one of a vector loop, or of an unrolled one, are running. Their undefined behaviour is learnt only afterwards, as
    /// there is so much of it that the invariants would not be found among the facts.
    pub in_window: bool,
    /// What some terms are on every path of the window.
    pub constants: FxHashMap<Term, Term>,
    /// For each loop instance with separations: when its variables describe no iteration that runs.
    pub denied: FxHashMap<u32, Term>,
    /// What the source needs to be well defined and may be undef. It is kept only where iterations are counted.
    pub tested: Vec<Tested>,
    pub trail: Trail<'a>,
}

impl<'a> Matching<'a, '_> {
    /// Asks the search for a hint.
    pub(super) fn ask<T>(
        &mut self,
        x: &mut Exec<'a, '_>,
        question: impl FnOnce(&mut dyn Hints<'a>, &mut Position<'_, 'a>) -> T,
    ) -> T {
        let (w, Snapshot { state, run, frame }) = x.snapshot();
        let w = Workbench { w, prover: self.prover };
        question(self.hints, &mut Position { w, state, run, frame, target: self.target, trail: &self.trail.visits })
    }

    pub(super) fn learn(&mut self, x: &Exec<'a, '_>) {
        if !self.in_window {
            self.prover.facts.learn(x.w, &x.run.undefined);
        }
    }

    pub(super) fn is_impossible(&mut self, x: &mut Exec<'a, '_>, guard: Guard, condition: Term, reach: Reach) -> bool {
        self.learn(x);
        let effort = if reach == Reach::Near && !self.in_window { self.effort } else { self.effort.max(Effort::Brief) };
        condition == Term::FALSE || self.patience.rules_out(self.prover, x.w, (guard, condition), reach, effort)
    }

    /// The lane that a candidate names, if there is one and it is as wide as the source's `own`.
    fn look_up(&self, x: &mut Exec<'a, '_>, candidate: Candidate, own: Lane) -> Option<Lane> {
        let width = x.w.t.width(own.bits);
        let lane = match candidate {
            Candidate::Argument { argument, lane } => *self.target.run.arguments.get(argument)?.get(lane)?,
            Candidate::Result { step, lane } => *self.target.run.steps.get(step)?.value.get(lane)?,
            Candidate::Stored { instance, invariant } => {
                let Invariant::Stores { cell, slot } = *self.invariants.get(&instance)?.get(invariant)? else {
                    return None;
                };
                let summary = self.target.summary(instance);
                match slot {
                    Some(slot) => summary.head.lanes[slot],
                    None => x.w.as_role(Role::Target, |w| read_cell(w, &summary.entry.state.memory, cell, None)),
                }
            }
            Candidate::Branch { negated } => match self.target.branches.get(&x.state.guard)?.2 {
                lane if !negated => lane,
                lane if x.w.t.width(lane.bits) == 1 => Lane { bits: x.w.t.not(lane.bits), ..lane },
                _ => return None,
            },
            Candidate::Constant(value) => {
                let bits = x.w.t.constant(Bits::new(width, value));
                x.w.number(bits)
            }
        };
        (x.w.t.width(lane.bits) == width).then_some(lane)
    }

    /// The lane to go on with, if the target's lane `tgt` has the bits of the source's `own`. Its provenance and its
    /// poison are taken too if they refine the source's, and otherwise the source keeps its own.
    fn adopt(&mut self, x: &mut Exec<'a, '_>, own: Lane, tgt: Lane, reach: Reach) -> Option<Lane> {
        let parts = [tgt.bits, tgt.poison, tgt.varies, tgt.block, tgt.wild, tgt.free];
        if !parts.into_iter().all(|part| value::may_adopt(x.w, part)) {
            return None;
        }
        let guard = x.state.guard;
        let bits_alone = Lane { block: own.block, wild: own.wild, targets: own.targets, ..tgt };
        let [is_more_poisonous, bits_differ] = exec::reading_differs(x.w, own, bits_alone, true);
        if !self.is_impossible(x, guard, bits_differ, reach) {
            return None;
        }
        let ways = [
            exec::reading_differs(x.w, own, Lane { bits: own.bits, ..tgt }, true)[1],
            exec::reaches_less(x.w, own, tgt),
        ];
        let provenance_differs = x.w.t.any(ways);
        let takes_provenance = can_take(x.w, tgt)
            && !is_number_for_pointer(x.w, own, tgt)
            && self.is_impossible(x, guard, provenance_differs, Reach::Near);
        let tgt = if takes_provenance { tgt } else { bits_alone };
        Some(if !self.is_impossible(x, guard, is_more_poisonous, reach) {
            Lane { poison: own.poison, varies: x.w.t.ite(tgt.poison, own.varies, tgt.varies), free: Term::FALSE, ..tgt }
        } else if self.keeps_poison {
            x.w.poison_if(tgt, own.poison)
        } else {
            tgt
        })
    }

    /// Whether the target reaches one of its states on just the paths on which the source is where it is.
    fn is_reached_alike(&mut self, x: &mut Exec<'a, '_>, tgt: &State) -> bool {
        let (own, guards) = (x.state.guard, &x.w.guards);
        let fork = guards.parting(own, tgt.guard).0;
        let (by_source, by_target) =
            (guards.given(&mut x.w.t, own, tgt.guard), guards.given(&mut x.w.t, tgt.guard, own));
        let by_one_alone = [x.w.and_not(by_source, by_target), x.w.and_not(by_target, by_source)];
        value::may_adopt(x.w, x.w.guards.term(tgt.guard))
            && by_one_alone.into_iter().all(|way| self.is_impossible(x, fork, way, Reach::Near))
    }

    /// The target's term if it is proved equal to the source's, and else the source's.
    fn if_equal(&mut self, x: &mut Exec<'a, '_>, own: Term, tgt: Term) -> Term {
        if own == tgt {
            return own;
        }
        let differs = x.w.t.ne(own, tgt);
        let may_be_equal = differs != Term::TRUE && value::may_adopt(x.w, tgt);
        if may_be_equal && self.is_impossible(x, x.state.guard, differs, Reach::Near) { tgt } else { own }
    }

    /// Whether the stores in a log of the target are as aligned as they claim, given that those in the source's are.
    pub(super) fn is_as_aligned(&mut self, x: &mut Exec<'a, '_>, own: Mem, tgt: Mem) -> bool {
        let misaligned = memory::assumes_more_alignment(x.w, own, tgt);
        self.is_impossible(x, x.state.guard, misaligned, Reach::Near)
    }

    /// Takes the state at the first of the target's marks that is reached alike, as far as it is proved the same.
    fn synchronise(&mut self, x: &mut Exec<'a, '_>, marks: Vec<usize>) {
        let states = marks.into_iter().filter_map(|mark| Some((mark, &self.target.marks.get(mark)?.state)));
        let states: Vec<(usize, &State)> = states.collect();
        let Some(&(mark, tgt)) = states.iter().find(|(_, state)| self.is_reached_alike(x, state)) else {
            tracing::trace!("after line {}: none of {} marks was reached alike", x.line(), states.len());
            return;
        };
        x.set_guard(tgt.guard);
        x.state.index = self.if_equal(x, x.state.index, tgt.index);
        x.state.synchronised = self.if_equal(x, x.state.synchronised, tgt.synchronised);
        x.state.hidden = self.if_equal(x, x.state.hidden, tgt.hidden);
        x.state.memory.epoch = self.if_equal(x, x.state.memory.epoch, tgt.memory.epoch);
        let mut regions = vec![None];
        for (id, theirs) in tgt.memory.objects() {
            let Some(mut ours) = x.state.memory.object(id).filter(|ours| *ours != theirs) else { continue };
            ours.live = self.if_equal(x, ours.live, theirs.live);
            ours.escaped = self.if_equal(x, ours.escaped, theirs.escaped);
            ours.writable = self.if_equal(x, ours.writable, theirs.writable);
            x.state.memory.set_object(id, Some(ours));
            let holds_no_other_pointers = x.w.sets.union(ours.holds, theirs.holds) == ours.holds;
            regions.extend(holds_no_other_pointers.then_some(Some(id)));
        }
        let mut memory = false;
        for region in regions {
            let Some((ours, theirs)) = x.state.memory.region(region).zip(tgt.memory.region(region)) else { continue };
            if ours != theirs
                && self.hints.compares(ours, theirs)
                && value::may_adopt(x.w, memory::latest_in(x.w, theirs))
            {
                let differs = region_differs(x.w, &x.state.memory, &tgt.memory, region);
                if self.is_impossible(x, tgt.guard, differs, Reach::Near) && self.is_as_aligned(x, ours, theirs) {
                    x.state.memory.set_region(region, theirs);
                    memory = true;
                }
            }
        }
        self.trail.accept(Accepted::State { mark, memory });
    }

    /// Tries to take a lane of the target for lane `index` of a value, settling the choices that the lane rests on.
    fn take_lane(&mut self, x: &mut Exec<'a, '_>, value: &mut Val, index: usize, pending: &Pending, tgt: Lane) -> bool {
        let reach = if pending.of_floats { Reach::Far } else { Reach::Near };
        for mut settlement in pending.settlements(x.w, tgt) {
            let own = settlement.apply(x.w, value[index]);
            if let Some(lane) = self.adopt(x, own, tgt, reach) {
                settlement.commit(x.w, value);
                value[index] = lane;
                self.hints.took(own, tgt);
                return true;
            }
        }
        false
    }
}

/// While the source scouts ahead it only collects undefined behaviour, and takes nothing from the target.
impl<'a> Guide<'a> for Matching<'a, '_> {
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        let Some(depths) = self.target.depths else { return self.run_by_moves(x, id) };
        let known = x.run.cut.len();
        unroll(self, x, id, depths.source, depths.steps)?;
        x.run.cut[known..].iter().for_each(|cut| self.prover.facts.exclude(x.w, *cut));
        Ok(())
    }

    fn block(&mut self, x: &mut Exec<'a, '_>, block: BlockId) {
        if !x.is_scouting() {
            self.trail.visit_block(Spot::Block, x.frame().function, block);
            let marks = self.ask(x, |hints, x| hints.marks(x, Junction::Block(block)));
            self.synchronise(x, marks);
        }
    }

    fn condition(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, own: Lane) -> Lane {
        if self.target.counts_iterations() {
            self.tested.extend(Tested::of(x.state.guard, own));
        }
        if x.is_scouting() {
            return own;
        }
        self.trail.visit_block(Spot::Branch, x.frame().function, x.block());
        if let Some(instance) = self.ask(x, |hints, x| hints.stores(x, inst))
            && self.take_stores(x, instance)
        {
            self.trail.accept(Accepted::Stores(instance));
        }
        if self.in_window {
            self.compare_low_bits(x, own.bits);
        }
        for candidate in self.ask(x, |hints, x| hints.conditions(x, inst, own)) {
            if let Some(lane) = self.look_up(x, candidate, own).and_then(|tgt| self.adopt(x, own, tgt, Reach::Near)) {
                self.trail.accept(Accepted::Value { lane: 0, candidate });
                return lane;
            }
        }
        if let Some(atom) = x.run.undefined.last().filter(|_| self.in_window) {
            // What the source branches on is well defined, which the target's masks rely on.
            self.prover.facts.add(x.w, atom.guard, atom.condition, false, None);
        }
        own
    }

    fn event(&mut self, x: &mut Exec<'a, '_>, event: &mut Event) {
        self.trail.visit_event(x.frame().function);
        let (before, marks) = (x.state.clone(), self.ask(x, |hints, x| hints.marks(x, Junction::Event(event))));
        if (event.guard, event.index) == (before.guard, before.index) {
            self.synchronise(x, marks);
            (event.guard, event.index) = (x.state.guard, x.state.index);
            if let Some(view) = event.view.as_mut().filter(|view| view.memory == before.memory) {
                view.memory = x.state.memory.clone();
            }
        }
    }

    /// A choice that the value rests on is settled here, or else stays a variable that the proof must hold for.
    fn value(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, value: &mut Val, choices: usize) {
        if x.is_scouting() {
            return;
        }
        if !self.constants.is_empty() && matches!(inst.op, Op::Binary(BinaryOp::Mul, _)) {
            value.iter_mut().for_each(|lane| lane.bits = x.w.t.substitute(lane.bits, &mut self.constants));
        }
        self.trail.visit_value(x.frame().function, inst);
        let open: Vec<Term> = x.w.choices.open[choices..].iter().map(|choice| choice.var).collect();
        for lane in 0..value.len() {
            let (own, pending) = (value[lane], Pending::of(x.w, value[lane], &open));
            for candidate in self.ask(x, |hints, x| hints.lanes(x, inst, lane, own, pending.chooses)) {
                if self.look_up(x, candidate, own).is_some_and(|tgt| self.take_lane(x, value, lane, &pending, tgt)) {
                    self.trail.accept(Accepted::Value { lane, candidate });
                    break;
                }
                tracing::trace!("line {}: lane {lane} was not proved to be {candidate:?}", inst.span.line);
            }
        }
    }
}
