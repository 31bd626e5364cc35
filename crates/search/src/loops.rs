//! The moves that the source makes in each of its loops.

use super::align::{Origins, Text};
use llrefine_ir::BlockId;
use llrefine_ir::analysis::LoopId;
use llrefine_kernel::{LoopKey, Move, Position, Site, TargetRun};
use llrefine_sem::{Edge, Guard};
use llrefine_term::Term;
use rustc_hash::FxHashMap;

/// The most iterations that a loop with no counterpart is unrolled: those that the inputs decide, and all.
const MAX_OPEN: usize = 40;
const MAX_UNROLLED: usize = 1200;
/// After so many, a loop that only computes is taken to have been replaced by a formula.
const MAX_COMPUTED: usize = 130;

/// How the iterations of a pair of loops line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Iterations of the source before the first of the target.
    pub peeled: u32,
    /// A lane of the source and a slot of the target, if the target starts one more iteration ahead on some paths only.
    pub catches_up: Option<(usize, usize)>,
    /// Iterations of the source for each of the target.
    pub steps: u32,
    /// Further iterations of the source after the last of the target, besides those that `steps` leaves over.
    pub trailing: u32,
}

impl Default for Timing {
    fn default() -> Timing {
        Timing { peeled: 0, catches_up: None, steps: 1, trailing: 0 }
    }
}

pub struct Routes<'a> {
    origins: Origins<'a>,
    /// The loop instances of the target's loops, by the source's loop.
    partners: FxHashMap<LoopKey, Vec<u32>>,
    /// The cuts that are left to try, the current one first.
    pub cuts: FxHashMap<LoopKey, Vec<BlockId>>,
    pub timings: FxHashMap<u32, Timing>,
    pub scouts: bool,
    /// What the source learns of each loop's later iterations before it runs them.
    pub foresight: Option<Move>,
    /// Whether loops with no counterpart are treated against the first guess, and whether there are any.
    pub contrary: bool,
    pub met_orphan: bool,
    /// For each loop with no counterpart that is running: its latest edge, and how often the guard has changed.
    unrolled: FxHashMap<LoopKey, (Edge, usize)>,
}

impl<'a> Routes<'a> {
    pub fn new(origins: Origins<'a>, target: &TargetRun) -> Routes<'a> {
        let (mut partners, mut cuts) = (FxHashMap::<_, Vec<u32>>::default(), FxHashMap::default());
        for summary in &target.summaries {
            if let Some((source, target)) = origins.get(&summary.key) {
                partners.entry(source.key()).or_default().push(summary.instance);
                cuts.entry(source.key()).or_insert_with(|| source.cuts(target));
            }
        }
        let (timings, unrolled) = Default::default();
        Routes {
            origins,
            partners,
            cuts,
            timings,
            scouts: false,
            foresight: None,
            contrary: false,
            met_orphan: false,
            unrolled,
        }
    }

    pub fn timing(&self, instance: u32) -> Timing {
        self.timings.get(&instance).copied().unwrap_or_default()
    }

    pub fn partners(&self, key: &LoopKey) -> &[u32] {
        self.partners.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn origin(&self, target: &TargetRun, instance: u32) -> Option<LoopKey> {
        self.origins.get(&target.summary(instance).key).map(|(source, _)| source.key())
    }

    pub fn seems_unchanged(&self, key: &LoopKey) -> bool {
        self.origins.get(key).is_some_and(|(source, target)| source.is_like(target))
    }

    pub fn cut(&self, x: &Position, id: LoopId) -> BlockId {
        let key = (x.frame.function.name.clone(), id);
        self.cuts.get(&key).map_or(x.frame.nest.get(id).header, |cuts| cuts[0])
    }

    /// The run of a loop of the target that the source should join next.
    fn partner(&self, x: &mut Position, key: &LoopKey, site: &Site) -> Option<u32> {
        let target = x.target;
        let entry = |instance: u32| target.summary(instance).entry.state.guard;
        let mut ready = self.partners(key).to_vec();
        ready
            .retain(|instance| !x.w.choices.has_entered(*instance) && x.w.may_adopt(x.w.guards.term(entry(*instance))));
        let is_first = !site.moves.iter().any(|it| matches!(it, Move::Pair { .. }));
        if is_first && self.partners(key).len() == 1 {
            return ready.first().copied();
        }
        let mut leads_here = |instance: &u32| {
            let here = x.w.given(site.edge.state.guard, entry(*instance));
            let elsewhere = x.w.terms().not(here);
            x.w.rules_out(entry(*instance), elsewhere)
        };
        // Another copy of the loop goes on where those that have run left off.
        let is_remainder = |instance: &u32| {
            let next = target.summary(*instance);
            site.moves.iter().all(|earlier| match *earlier {
                Move::Pair { instance, .. } => {
                    target.summary(instance).parent == next.parent && target.summary(instance).key != next.key
                }
                _ => true,
            })
        };
        ready
            .iter()
            .copied()
            .find(|instance| leads_here(instance))
            .or(ready.first().copied().filter(|instance| is_first || is_remainder(instance)))
    }

    pub fn next_move(&mut self, x: &mut Position<'_, 'a>, site: Site) -> Move {
        let key = (x.frame.function.name.clone(), site.cut.id);
        let last_pair = site.moves.iter().rposition(|it| matches!(it, Move::Pair { .. }));
        let since = &site.moves[last_pair.map_or(0, |at| at + 1)..];
        let stepped = since.iter().filter(|it| **it == Move::Step).count() as u32;
        if let Some(instance) = self.partner(x, &key, &site) {
            let (timing, (source, target)) = (self.timing(instance), &self.origins[&x.target.summary(instance).key]);
            let hoisted = self.scouts || self.foresight.is_some() || target.insts().count() < source.insts().count();
            return match since.last() {
                None if let Some((lane, slot)) = timing.catches_up => Move::CatchUp { lane, instance, slot },
                _ if stepped < timing.peeled => Move::Step,
                Some(Move::Scout(_)) if let Some(foresight) = self.foresight => foresight,
                Some(Move::Scout(_) | Move::Foresee | Move::ForeseeRanges) => {
                    Move::Pair { instance, steps: timing.steps }
                }
                _ if hoisted && last_pair.is_none() => Move::Scout(1),
                _ => Move::Pair { instance, steps: timing.steps },
            };
        }
        let left_over = |it: &Move| {
            if let Move::Pair { instance, steps } = it {
                Some(steps - 1 + self.timing(*instance).trailing)
            } else {
                None
            }
        };
        if let Some(left_over) = site.moves.iter().rev().find_map(left_over) {
            return if stepped < left_over && is_possible(x, site.edge.state.guard) { Move::Step } else { Move::Stop };
        }
        self.met_orphan = true;
        let text = Text { function: x.frame.function, nest: x.frame.nest.clone(), id: site.cut.id };
        let (guard, count) = (site.edge.state.guard, site.moves.len());
        if text.is_idle() && !self.contrary {
            // What the first iteration of the source rules out, the target may rely on.
            return if count == 0 { Move::Scout(1) } else { Move::Finish };
        }
        let (last, open) = self.unrolled.entry(key).or_insert_with(|| (site.edge.clone(), 0));
        let last = std::mem::replace(last, site.edge.clone());
        let is_fixed = count == 0 || last.state.guard == guard;
        let is_stuck = count > 0 && is_fixed && x.w.repeats(&last, site.edge) == Term::TRUE;
        *open = if count == 0 { 0 } else { *open + usize::from(!is_fixed) };
        let finishes = match self.contrary {
            true => !text.is_idle() && !text.only_computes(),
            false => (!is_fixed || count >= MAX_COMPUTED) && text.only_computes(),
        };
        let affordable = !is_stuck && count < MAX_UNROLLED && x.run.steps.len() < 200_000;
        if finishes {
            Move::Finish
        } else if affordable && (is_fixed || *open <= MAX_OPEN && is_possible(x, guard)) {
            Move::Step
        } else {
            Move::Stop
        }
    }
}

fn is_possible(x: &mut Position, guard: Guard) -> bool {
    !x.w.rules_out(guard, Term::TRUE)
}
