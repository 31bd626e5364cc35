//! Guesses what each value that the source carries round a loop is, in terms of the target's.

use super::samples::Samples;
use llrefine_ir::{BlockId, Name, is_numbered};
use llrefine_kernel::{Cell, Invariant, Link, Pending, Position, Relation, Separation, Summary, Workbench};
use llrefine_sem::{Cut, Lane, Point, Region, Unknown, World};
use llrefine_term::Term;
use std::collections::BTreeSet;

/// A link that does not depend on one encoding of the source.
#[derive(Clone, Debug, PartialEq)]
pub enum Guess {
    Plain(Link),
    /// The target's slot, truncated or extended.
    Resized {
        slot: usize,
        signed: bool,
    },
    /// It moves `factor` times as far as the target's slot does.
    Affine {
        slot: usize,
        factor: Term,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    pub cut: Option<(Name, BlockId)>,
    /// Each with whether it is beyond doubt.
    pub guesses: Vec<(Guess, bool)>,
    pub cells: Vec<Cell>,
    pub apart: BTreeSet<Region>,
    pub invariants: Vec<Invariant>,
    pub separations: Vec<Separation>,
    pub pending: Vec<Pending>,
    /// The two loops have the same operations, so the first guesses stand unless the samples give better.
    pub is_unchanged: bool,
}

pub const OWN: (Guess, bool) = (Guess::Plain(Link::Own), false);

/// A term as it is where nothing of this loop instance or a later one is undef.
pub fn steadied(w: &mut Workbench, instance: u32, term: Term) -> Term {
    let is_flag = |term: Term| w.is(term, Unknown::Undef) || w.is(term, Unknown::IsUndef);
    let mut unsteady: Vec<Term> =
        w.t.reachable(&[term]).into_iter().filter(|it| is_flag(*it) || w.is_reading(*it)).collect();
    unsteady.retain(|it| w.instance_of(*it) >= instance);
    let t = w.terms();
    let mut map = unsteady.iter().map(|it| (*it, t.zero(t.width(*it)))).collect();
    unsteady.first().map_or(term, |oldest| t.substitute_from(*oldest, term, &mut map))
}

impl Sketch {
    /// Whether some slot of the target is linked to nothing.
    pub fn leaves_out(&self, summary: &Summary) -> bool {
        (0..summary.owners.len()).any(|slot| !self.guesses.iter().any(|it| it.0 == Guess::Plain(Link::Slot(slot))))
    }

    /// A loop that a pass has left alone needs no invariants, and its values that have no names correspond in order.
    pub fn take_as_unchanged(&mut self, w: &World, summary: &Summary, entry: &Point) {
        self.is_unchanged = true;
        self.invariants.clear();
        for slot in (0..entry.lanes.len()).filter(|_| entry.lanes.len() == summary.owners.len()) {
            let (link, theirs) = (Guess::Plain(Link::Slot(slot)), summary.head.lanes[slot]);
            let is_free = self.guesses[slot] == OWN && self.guesses.iter().all(|guess| guess.0 != link);
            let is_alike = w.t.width(theirs.bits) == w.t.width(entry.lanes[slot].bits);
            if is_free && is_alike && llrefine_kernel::can_take(w, theirs) {
                self.guesses[slot].0 = link;
            }
        }
    }

    pub fn relation(&self, w: &mut Workbench, summary: &Summary, entry: &Point, surveys: bool) -> Relation {
        let cells = self.cells.iter().map(|cell| w.read_cell(&entry.state.memory, *cell));
        let lanes: Vec<Lane> = entry.lanes.iter().copied().chain(cells).collect();
        let link = |((guess, sure), lane): (&(Guess, bool), &Lane)| {
            let width = w.t.width(lane.bits);
            let ends = |w: &mut Workbench, slot: usize| {
                [summary.unknowns[slot].plain, steadied(w, 0, summary.entry.lanes[slot].bits)]
            };
            match guess {
                _ if surveys && !sure => Link::Own,
                Guess::Plain(link) => *link,
                Guess::Resized { slot, signed } => {
                    Link::Formula(w.terms().resize(summary.unknowns[*slot].plain, width, *signed))
                }
                Guess::Affine { slot, factor } => {
                    let [now, first] = ends(w, *slot).map(|end| w.terms().resize(end, width, true));
                    let (moved, start) = (w.terms().sub(now, first), steadied(w, 0, lane.bits));
                    let scaled = w.terms().mul(moved, *factor);
                    Link::Formula(w.terms().add(start, scaled))
                }
            }
        };
        let links = self.guesses.iter().zip(&lanes).map(link).collect();
        let invariants = if surveys { Vec::new() } else { self.invariants.clone() };
        Relation {
            cells: self.cells.clone(),
            links,
            apart: self.apart.iter().copied().collect(),
            invariants,
            separations: self.separations.clone(),
            pending: self.pending.clone(),
            looks_ahead: false,
        }
    }
}

/// How alike two names are: passes keep a name, or add to it.
pub fn likeness(ours: &str, theirs: &str) -> u32 {
    match is_numbered(ours) || is_numbered(theirs) {
        false if ours == theirs => 2,
        false => u32::from(theirs.starts_with(ours) || ours.starts_with(theirs)),
        true => 0,
    }
}

/// The number of iterations has no name.
pub fn name_of<'a>(summary: &Summary<'a>, slot: usize) -> &'a str {
    summary.owners.get(slot).map_or("0", |owner| &summary.function.values[owner.0 as usize].name)
}

/// Links each lane to a slot that starts as it does, going by names and then by order.
pub fn first_sketch(x: &mut Position, samples: &mut Samples, summary: &Summary, cut: &Cut, entry: &Point) -> Sketch {
    let (function, owners) = (x.frame.function, x.frame.lane_owners(&cut.slots));
    // A copy of a loop starts where another left off, which the samples seldom show.
    let (mut scores, least_likeness) = (Vec::new(), if summary.iterations.is_some() { 1 } else { 2 });
    for (at, ours) in entry.lanes.iter().enumerate() {
        for (slot, theirs) in summary.entry.lanes.iter().enumerate().take(summary.owners.len()) {
            let same_type = function.values[owners[at].0 as usize].ty.scalar()
                == summary.function.values[summary.owners[slot].0 as usize].ty.scalar();
            if same_type && llrefine_kernel::can_take(&x.w, summary.head.lanes[slot]) {
                let likeness = likeness(&function.values[owners[at].0 as usize].name, name_of(summary, slot));
                let same = ours.bits == theirs.bits || samples.row(&x.w, ours.bits) == samples.row(&x.w, theirs.bits);
                scores.extend((same || likeness >= least_likeness).then_some((
                    std::cmp::Reverse((same, likeness)),
                    at,
                    slot,
                )));
            }
        }
    }
    scores.sort_unstable();
    let (mut guesses, mut taken) = (vec![OWN; entry.lanes.len()], BTreeSet::new());
    for (score, at, slot) in scores {
        if guesses[at] == OWN && taken.insert(slot) {
            guesses[at] = (Guess::Plain(Link::Slot(slot)), score.0 == (true, 2));
        }
    }
    let invariants = super::counts::first_invariants(&mut x.w, summary);
    Sketch { cut: Some((function.name.clone(), cut.block)), guesses, invariants, ..Sketch::default() }
}
