//! What counting tells of a loop: that it ends, and where the values that it counts with then stand.

use super::prover::{Finding, Prover, Reach};
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::{Point, Unknowns, World};
use llrefine_solver::Effort;
use llrefine_term::{Kind, Term};
use rustc_hash::FxHashMap;

/// One arbitrary iteration of one side, from `head` to `back`.
pub struct Iteration<'i> {
    pub instance: u32,
    pub head: &'i Point,
    /// The lanes at the head.
    pub unknowns: &'i [Unknowns],
    pub back: &'i Point,
}

impl Iteration<'_> {
    /// What makes it go round, the latest condition first. Each is the same however undef is read, or else a branch was
    /// undefined.
    fn conditions(&self, w: &World) -> Vec<Term> {
        w.guards.fork(self.back.state.guard, self.head.state.guard).1
    }

    /// Whether some number, made of the lanes, falls in every iteration that goes round.
    pub fn has_ranking(&self, w: &mut World, prover: &mut Prover) -> bool {
        let Iteration { unknowns, back, .. } = *self;
        let is_comparison = |term: &Term| matches!(w.t.node(*term).kind, Kind::Eq | Kind::Ult | Kind::Slt);
        let cone = w.t.reachable(&self.conditions(w));
        let compared: Vec<Term> = cone.into_iter().rev().filter(is_comparison).take(4).collect();
        let own: Vec<Term> = unknowns.iter().map(|unknown| unknown.plain).collect();
        let mut plain: FxHashMap<Term, Term> = unknowns.iter().map(|it| (it.lane.bits, it.plain)).collect();
        let mut measures = own.clone();
        for comparison in compared {
            let (a, b) = (w.t.node(comparison).args[0], w.t.node(comparison).args[1]);
            let distance = w.t.sub(a, b);
            measures.insert(0, w.t.substitute(distance, &mut plain));
        }
        for measure in measures.clone() {
            let sign = w.t.constant(Bits::min_signed(w.t.width(measure)));
            let signed = w.t.xor(measure, sign);
            measures.extend([w.t.neg(measure), w.t.not(measure), signed, w.t.not(signed)]);
        }
        let mut next: FxHashMap<Term, Term> = own.iter().zip(&back.lanes).map(|(it, lane)| (*it, lane.bits)).collect();
        measures.into_iter().take(40).any(|measure| {
            let cone = w.t.reachable(&[measure]);
            if !self.is_made_of(w, measure, &own) {
                return false;
            }
            // A lane that is poison, or undef, has no one value to be measured by.
            let used = unknowns.iter().zip(&back.lanes).filter(|(unknown, _)| cone.contains(&unknown.plain));
            let (mut unsure, mut lost) = (Term::FALSE, Term::FALSE);
            for (unknown, lane) in used {
                unsure = w.t.any([unsure, unknown.lane.poison, unknown.lane.varies]);
                lost = w.t.any([lost, lane.poison, lane.varies]);
            }
            let after = w.t.substitute(measure, &mut next);
            let rises = w.t.uge(after, measure);
            let stalls = w.and_not(rises, lost);
            let goal = w.t.or(unsure, stalls);
            prover.ask(w, back.state.guard, goal, Reach::Near, Effort::Glance) == Finding::Impossible
        })
    }

    /// Whether a term depends on the iteration through these variables alone.
    fn is_made_of(&self, w: &mut World, term: Term, variables: &[Term]) -> bool {
        w.variables_since(self.instance, term).iter().all(|var| variables.contains(var))
    }

    /// What holds at the head after some count of iterations from `entry`: each lane with a stride has moved that often,
    /// and unless the count is zero, the iteration before went round. A poison lane is given the bits that fit.
    pub fn history(&self, w: &mut World, entry: &Point) -> Vec<Term> {
        let mut counters = Vec::new();
        for ((unknown, start), next) in self.unknowns.iter().zip(&entry.lanes).zip(&self.back.lanes) {
            let stride = w.t.sub(next.bits, unknown.plain);
            let is_definite = [unknown.lane, *start, *next].iter().all(|lane| lane.varies == Term::FALSE);
            if is_definite && self.is_made_of(w, stride, &[]) && w.is_steady(stride) {
                counters.push((unknown.plain, start.bits, stride));
            }
        }
        let Some(width) = counters.iter().map(|it| w.t.width(it.0)).max() else { return Vec::new() };
        let count = w.in_instance(self.instance, |w| w.var(Unknown::Iterations, &[self.instance], width));
        let (mut facts, mut earlier) = (Vec::new(), FxHashMap::default());
        for &(now, start, stride) in &counters {
            let times = w.t.trunc(count, w.t.width(now));
            let moved = w.t.mul(times, stride);
            let expected = w.t.add(start, moved);
            facts.push(w.t.eq(now, expected));
            earlier.insert(now, w.t.sub(now, stride));
        }
        let (variables, is_later): (Vec<Term>, _) = (counters.iter().map(|it| it.0).collect(), w.nonzero(count));
        for condition in self.conditions(w) {
            if self.is_made_of(w, condition, &variables) {
                let held = w.t.substitute(condition, &mut earlier);
                facts.push(w.t.implies(is_later, held));
            }
        }
        facts
    }
}
