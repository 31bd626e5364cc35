//! Writes down the steps that the kernel has accepted.

use super::formula::Writer;
use super::trail::{Accepted, Place, places, places_of_marks, places_of_steps};
use super::{Action, Certificate, LoopRelation, NamedCell, Proof, Step};
use crate::goal::{Detail, Encoding, Mode};
use crate::hints::Candidate;
use crate::plan::{Cell, Invariant, Link, Pending, Relation, Separation};
use crate::session::SourceRun;
use crate::summary::TargetRun;
use crate::unrolled::Unrolled;
use crate::witness::Witness;
use llrefine_sem::{ObjectKey, Region, Role, World};

pub fn of_matching(
    w: &World,
    mode: Mode,
    (encoding, detail): (&Encoding, Detail),
    target: &TargetRun,
    source: &SourceRun,
) -> Certificate {
    let (visits, results, marks) =
        (places(source.trail.visits.iter().copied()), places_of_steps(&target.run), places_of_marks(target));
    let step = |&(visit, accepted): &(usize, Accepted)| Step {
        at: visits[visit].clone(),
        does: match accepted {
            Accepted::Value { lane, candidate } => Action::TakeValue { lane, from: named(candidate, &results) },
            Accepted::State { mark, memory } => Action::TakeState { from: marks[mark].clone(), memory },
            Accepted::Cut(block) => {
                Action::CutAt(source.trail.visits[visit].function.blocks[block.0 as usize].name.clone())
            }
            Accepted::Stores(instance) => Action::TakeStores(instance),
            Accepted::Move(chosen) => Action::Move(chosen),
        },
    };
    let loops = source.phases.iter().map(|phase| {
        let mut writer = Writer::new(w, &target.run, &source.run, phase.steps.start);
        let relation = named_relation(w, &mut writer, &phase.related.relation);
        LoopRelation { instance: phase.related.summary.instance, formulas: writer.formulas, relation }
    });
    let proof = Proof::Matching {
        encoding: encoding.clone(),
        detail,
        depths: target.depths,
        keeps_poison: source.keeps_poison,
        steps: source.trail.accepted.iter().map(step).collect(),
        loops: loops.collect(),
    };
    Certificate { mode, proof }
}

pub fn of_unrolling(u: &Unrolled, witnesses: Option<&[Witness]>) -> Certificate {
    let mut writer = Writer::new(&u.w, &u.target, &u.source, usize::MAX);
    let mut write = |witness: &Witness| witness.0.iter().map(|term| writer.write(*term)).collect();
    let witnesses = witnesses.map(|all| all.iter().map(&mut write).collect());
    let proof =
        Proof::Unrolling { encoding: u.encoding.clone(), depths: u.depths, formulas: writer.formulas, witnesses };
    Certificate { mode: u.goal.mode(), proof }
}

fn named(candidate: Candidate, results: &[Place]) -> Candidate<Place> {
    match candidate {
        Candidate::Argument { argument, lane } => Candidate::Argument { argument, lane },
        Candidate::Result { step, lane } => Candidate::Result { step: results[step].clone(), lane },
        Candidate::Stored { instance, invariant } => Candidate::Stored { instance, invariant },
        Candidate::Branch { negated } => Candidate::Branch { negated },
        Candidate::Constant(value) => Candidate::Constant(value),
    }
}

fn named_relation(
    w: &World,
    writer: &mut Writer,
    relation: &Relation,
) -> Relation<usize, NamedCell, Option<ObjectKey>> {
    let Relation { cells, links, apart, invariants, separations, pending, looks_ahead } = relation;
    let region = |region: &Region| Some(w.blocks.of(Role::Source).objects.get(region.as_ref()?)?.key.clone());
    let cell = |writer: &mut Writer, cell: &Cell| NamedCell {
        region: region(&cell.region),
        block: writer.write(cell.at.block),
        address: writer.write(cell.at.address),
        size: cell.size,
        pointer: cell.pointer,
    };
    let link = |link: &Link| match *link {
        Link::Own => Link::Own,
        Link::Kept => Link::Kept,
        Link::Fold { fold, first, count } => Link::Fold { fold, first, count },
        Link::Slot(slot) => Link::Slot(slot),
        Link::Formula(term) => Link::Formula(writer.write(term)),
    };
    let links = links.iter().map(link).collect();
    let invariant = |invariant: &Invariant| match *invariant {
        Invariant::NotPoison(slot) => Invariant::NotPoison(slot),
        Invariant::NotUndef(slot) => Invariant::NotUndef(slot),
        Invariant::Holds { condition, unless } => Invariant::Holds { condition: writer.write(condition), unless },
        Invariant::Stores { cell: place, slot } => Invariant::Stores { cell: cell(writer, &place), slot },
    };
    let invariants = invariants.iter().map(invariant).collect();
    let cells = cells.iter().map(|place| cell(writer, place)).collect();
    let separation =
        |it: &Separation| Separation { cells: it.cells.map(|place| cell(writer, &place)), across: it.across };
    let separations = separations.iter().map(separation).collect();
    let range = |it: &Pending| Pending {
        first: cell(writer, &it.first),
        length: writer.write(it.length),
        is_copied: it.is_copied,
    };
    let (pending, apart) = (pending.iter().map(range).collect(), apart.iter().map(region).collect());
    Relation { cells, links, apart, invariants, separations, pending, looks_ahead: *looks_ahead }
}
