//! What counting tells of a loop: that it ends, and where the values that it counts with then stand.

use super::prover::{Finding, Prover, Reach};
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::{Lane, Point, Undefined, Unknowns, World, memory};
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

/// A lane that gains `stride` in each iteration.
struct Counting {
    now: Term,
    start: Term,
    stride: Term,
}

impl Counting {
    fn after(&self, w: &mut World, count: Term) -> Term {
        let times = w.t.trunc(count, w.t.width(self.now));
        let moved = w.t.mul(times, self.stride);
        w.t.add(self.start, moved)
    }
}

/// Conditions that hold at the head of an iteration.
#[derive(Default)]
pub struct History {
    /// Each lane with a stride has moved once for each earlier iteration.
    pub counters: Vec<Term>,
    /// Unless this is the first iteration, the one before went round, however undef was read.
    pub earlier: Vec<Term>,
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

    /// The lanes that gain the same in each iteration.
    fn counters(&self, w: &mut World, entry: &Point) -> Vec<Counting> {
        let mut counters = Vec::new();
        for ((unknown, start), next) in self.unknowns.iter().zip(&entry.lanes).zip(&self.back.lanes) {
            let stride = w.t.sub(next.bits, unknown.plain);
            let is_definite = [unknown.lane, *start, *next].iter().all(|lane| lane.varies == Term::FALSE);
            if is_definite && self.is_made_of(w, stride, &[]) && w.is_steady(stride) {
                counters.push(Counting { now: unknown.plain, start: start.bits, stride });
            }
        }
        counters
    }

    /// How many iterations came before this one. It wraps, but is as wide as any counter.
    fn count(&self, w: &mut World, counters: &[Counting]) -> Option<Term> {
        let width = counters.iter().map(|counter| w.t.width(counter.now)).max()?.max(w.address_bits);
        Some(w.in_instance(self.instance, |w| w.var(Unknown::Iterations, &[self.instance], width)))
    }

    /// What holds at the head after some count of iterations from `entry`. A poison lane is given the bits that fit.
    pub fn history(&self, w: &mut World, entry: &Point) -> History {
        let (counters, mut history) = (self.counters(w, entry), History::default());
        let Some(count) = self.count(w, &counters) else { return history };
        let mut earlier = FxHashMap::default();
        for counter in &counters {
            let expected = counter.after(w, count);
            history.counters.push(w.t.eq(counter.now, expected));
            earlier.insert(counter.now, w.t.sub(counter.now, counter.stride));
        }
        for ((unknown, start), next) in self.unknowns.iter().zip(&entry.lanes).zip(&self.back.lanes) {
            // A counter whose start may be undef has counted like any other, if the start turns out to be one value.
            let stride = w.t.sub(next.bits, unknown.lane.bits);
            let is_counter =
                self.is_made_of(w, stride, &[]) && w.is_steady(stride) && w.t.width(stride) <= w.t.width(count);
            if start.varies != Term::FALSE && is_counter {
                let expected = Counting { now: unknown.lane.bits, start: start.bits, stride }.after(w, count);
                let has_counted = w.t.eq(unknown.lane.bits, expected);
                history.counters.push(w.t.or(start.varies, has_counted));
            }
        }
        let (variables, is_later): (Vec<Term>, _) = (counters.iter().map(|it| it.now).collect(), w.nonzero(count));
        for condition in self.conditions(w) {
            if self.is_made_of(w, condition, &variables) {
                let held = w.t.substitute(condition, &mut earlier);
                history.earlier.push(w.t.implies(is_later, held));
            }
        }
        history
    }

    /// The counts of iterations after which an access with a constant stride would first leave its object, and would
    /// cover the byte whose permissions are watched. Any counts would be sound.
    pub fn telling_counts(&self, w: &mut World, entry: &Point, pointer: Lane) -> Option<[Term; 2]> {
        let counters = self.counters(w, entry);
        let width = self.count(w, &counters).map(|count| w.t.width(count))?;
        let [first, second] = [0, 1].map(|count| {
            let (count, address) = (w.t.int(width, count), memory::address(w, pointer));
            let mut then = counters.iter().map(|counter| (counter.now, counter.after(w, count))).collect();
            w.t.substitute(address, &mut then)
        });
        // An index that is extended has a constant stride only where it does not wrap, so one input is tried.
        let stride = w.t.sub(second, first);
        let inputs: Vec<Term> = w.t.reachable(&[stride]).into_iter().filter(|part| w.is_var(*part)).collect();
        let mut some = inputs.into_iter().map(|input| (input, w.t.int(w.t.width(input), 64))).collect();
        let stride = w.t.substitute(stride, &mut some);
        let stride = w.t.as_const(stride)?.to_i64().filter(|stride| *stride != 0)?;
        let (base, size) = match memory::objects_of(w, pointer.targets)[..] {
            [id] => (memory::object(w, id).base, memory::object(w, id).size),
            _ => memory::foreign_extent(w, pointer.block),
        };
        let step = w.t.int(w.address_bits, stride.unsigned_abs());
        let (end, before) = (w.t.add(base, size), w.plus(base, u64::MAX));
        let watched = memory::watched_byte(w);
        let reaching = |address: Term| {
            let distance = if stride > 0 { w.t.sub(address, first) } else { w.t.sub(first, address) };
            let distance = if stride > 0 { distance } else { w.plus(distance, stride.unsigned_abs() - 1) };
            let count = w.t.udiv(distance, step);
            w.t.resize(count, width, false)
        };
        Some([if stride > 0 { end } else { before }, watched].map(reaching))
    }

    /// What it means that the iteration after `count` others, if it is no later than this one, is free of the undefined
    /// behaviour that this one may have. All but its counters are unknown.
    pub fn earlier_is_defined(&self, w: &mut World, entry: &Point, count: Term, atoms: &[Undefined]) -> Vec<Term> {
        let counters = self.counters(w, entry);
        let Some(last) = self.count(w, &counters) else { return Vec::new() };
        let (is_run, mut then) = (w.t.ule(count, last), FxHashMap::default());
        then.extend(counters.iter().map(|counter| (counter.now, counter.after(w, count))));
        let ruled_out = |atom: &Undefined| {
            let reached = w.guards.given(&mut w.t, atom.guard, self.head.state.guard);
            let happens = w.t.and(reached, atom.condition);
            for var in w.variables_since(self.instance, happens) {
                then.entry(var).or_insert_with(|| w.var_of(Unknown::Copy, &[var, count], 2, w.t.width(var)));
            }
            let happens = w.t.substitute(happens, &mut then);
            let both = w.t.and(is_run, happens);
            w.t.not(both)
        };
        atoms.iter().map(ruled_out).collect()
    }
}
