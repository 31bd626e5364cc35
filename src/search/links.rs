//! Guesses what each value that the source carries round a loop is, in terms of the target's.

use super::loops::Timing;
use super::samples::{COLUMNS, Row, Samples, agreement, mask};
use crate::check::{Cell, Claim, Link, Phase, Relation, Session, Summary, read_cell};
use crate::ir::{BlockId, Name, Op, Type, is_numbered};
use crate::sem::{Contents, Cut, Exec, Lane, Location, Mem, Point, Region, Role, Touch, Unknowns, World};
use crate::term::Term;
use rustc_hash::FxHashMap;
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
    /// The target's slots, joined by the operation that accumulates them, with what the source began with.
    Folded {
        slots: Vec<usize>,
        operation: crate::term::Kind,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    pub cut: Option<(Name, BlockId)>,
    /// Each with whether it is beyond doubt.
    pub guesses: Vec<(Guess, bool)>,
    pub cells: Vec<Cell>,
    pub apart: BTreeSet<Region>,
    pub claims: Vec<Claim>,
}

pub const OWN: (Guess, bool) = (Guess::Plain(Link::Own), false);

/// A term as it is where nothing of this era or a later one is undef.
pub fn steadied(w: &mut World, era: u32, term: Term) -> Term {
    let is_flag = |term: Term| match w.t.node(term).kind {
        crate::term::Kind::App(func) => w.t.func_name(func) == "undef",
        _ => w.t.var_name(term) == "is undef",
    };
    let mut unsteady: Vec<Term> =
        w.t.reachable(&[term]).into_iter().filter(|it| is_flag(*it) || w.is_reading(*it)).collect();
    unsteady.retain(|it| w.era_of(*it) >= era);
    let mut map = unsteady.iter().map(|it| (*it, w.t.zero(w.t.width(*it)))).collect();
    unsteady.first().map_or(term, |oldest| w.t.substitute_from(*oldest, term, &mut map))
}

impl Sketch {
    /// Whether some slot of the target is linked to nothing.
    pub fn leaves_out(&self, summary: &Summary) -> bool {
        (0..summary.unknowns.len()).any(|slot| !self.guesses.iter().any(|it| it.0 == Guess::Plain(Link::Slot(slot))))
    }

    pub fn relation(&self, w: &mut World, summary: &Summary, entry: &Point, surveys: bool) -> Relation {
        let cells = self.cells.iter().map(|cell| read_cell(w, &entry.state.memory, *cell, None));
        let lanes: Vec<Lane> = entry.lanes.iter().copied().chain(cells).collect();
        let link = |((guess, sure), lane): (&(Guess, bool), &Lane)| {
            let width = w.t.width(lane.bits);
            let ends = |w: &mut World, slot: usize| {
                [summary.unknowns[slot].plain, steadied(w, 0, summary.entry.lanes[slot].bits)]
            };
            match guess {
                _ if surveys && !sure => Link::Own,
                Guess::Plain(link) => *link,
                Guess::Resized { slot, signed } => {
                    Link::Formula(w.t.resize(summary.unknowns[*slot].plain, width, *signed))
                }
                Guess::Affine { slot, factor } => {
                    let [now, first] = ends(w, *slot).map(|end| w.t.resize(end, width, true));
                    let (moved, start) = (w.t.sub(now, first), steadied(w, 0, lane.bits));
                    let scaled = w.t.mul(moved, *factor);
                    Link::Formula(w.t.add(start, scaled))
                }
                Guess::Folded { slots, operation } => {
                    let join =
                        |all, slot: &usize| w.t.make(operation.clone(), &[all, summary.unknowns[*slot].plain], width);
                    Link::Formula(slots[1..].iter().fold(summary.unknowns[slots[0]].plain, join))
                }
            }
        };
        let links = self.guesses.iter().zip(&lanes).map(link).collect();
        let claims = if surveys { Vec::new() } else { self.claims.clone() };
        Relation { cells: self.cells.clone(), links, apart: self.apart.clone(), claims }
    }
}

/// How alike two names are: passes keep a name, or add to it.
fn likeness(ours: &str, theirs: &str) -> u32 {
    match is_numbered(ours) || is_numbered(theirs) {
        false if ours == theirs => 2,
        false => u32::from(theirs.starts_with(ours) || ours.starts_with(theirs)),
        true => 0,
    }
}

fn name_of<'a>(summary: &Summary<'a>, slot: usize) -> &'a str {
    &summary.function.values[summary.owners[slot].0 as usize].name
}

/// Links each lane to a slot that starts as it does, going by names and then by order.
pub fn first_sketch(x: &mut Exec, samples: &mut Samples, summary: &Summary, cut: &Cut, entry: &Point) -> Sketch {
    let (function, owners) = (x.frame().function, x.lane_owners(&cut.slots));
    let mut scores = Vec::new();
    for (at, ours) in entry.lanes.iter().enumerate() {
        for (slot, theirs) in summary.entry.lanes.iter().enumerate() {
            let same_type = function.values[owners[at].0 as usize].ty.scalar()
                == summary.function.values[summary.owners[slot].0 as usize].ty.scalar();
            if same_type && crate::check::can_take(x.w, summary.head.lanes[slot]) {
                let likeness = likeness(&function.values[owners[at].0 as usize].name, name_of(summary, slot));
                let same = ours.bits == theirs.bits || samples.row(x.w, ours.bits) == samples.row(x.w, theirs.bits);
                scores.extend((same || likeness == 2).then_some((std::cmp::Reverse((same, likeness)), at, slot)));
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
    Sketch { cut: Some((function.name.clone(), cut.block)), guesses, ..Sketch::default() }
}

/// The cells of a plain load or store whose place does not depend on the loop of this era.
pub fn cells_of(w: &mut World, touch: &Touch, era: u32) -> Vec<Cell> {
    let ty = match &touch.inst.op {
        Op::Load(_) => &touch.inst.ty,
        Op::Store(_) => &touch.inst.operands[0].ty,
        _ => return Vec::new(),
    };
    let objects = w.objects_of(touch.pointer.targets);
    let (region, lanes) = (objects.first().copied(), crate::sem::lane_types(ty).len() as u64);
    let size = w.t.as_u64(touch.length).unwrap_or(0) / lanes.max(1);
    let address = w.address(touch.pointer);
    let fixed = [address, touch.pointer.block].into_iter().all(|term| w.era_of(term) < era);
    let one_region = region.is_none() || w.sets.len(touch.pointer.targets) == 1;
    let block = region.map_or(touch.pointer.block, |id| w.object_block(id));
    let cell = |lane: u64| {
        let at = Location { block, address: w.plus(address, lane * size) };
        Cell { region, at, size: size as u32, pointer: matches!(ty.scalar(), Type::Ptr(_)) }
    };
    (0..lanes).filter(|_| fixed && one_region && size > 0 && lanes <= 16).map(cell).collect()
}

/// The places that either log stores to since the two parted.
fn stored_since(w: &World, region: Region, logs: [Mem; 2]) -> Vec<Cell> {
    let floor = w.memories.common_past(logs[0], logs[1]);
    let (mut stack, mut stores) = (logs.to_vec(), [Vec::new(), Vec::new()]);
    for found in &mut stores {
        let mut pending: Vec<Mem> = stack.pop().into_iter().collect();
        while let Some(mem) = pending.pop().filter(|_| found.len() + pending.len() < 64) {
            match w.memories.node(mem) {
                _ if Some(mem) <= floor => {}
                Contents::Store { before, at, value, .. } => {
                    found.push((
                        Cell { region, at: *at, size: w.t.width(value.bits) / 8, pointer: value.wild != Term::TRUE },
                        *value,
                    ));
                    pending.push(*before);
                }
                Contents::Overlay { before, .. } => pending.push(*before),
                Contents::Either { yes, no, .. } => pending.extend([*yes, *no]),
                _ => {}
            }
        }
    }
    let one_sided = |store: &&(Cell, Lane)| !stores.iter().all(|side| side.contains(store));
    stores.iter().flatten().filter(one_sided).map(|store| store.0).collect()
}

/// The cells that the source needs in a phase: in the regions that it has to itself, or else in `disputed`.
pub fn find_cells(session: &mut Session, at: usize, disputed: Option<Region>) -> Vec<Cell> {
    const MAX_CELLS: usize = 64;
    let (w, phase, run) = (&mut session.w, &session.followed.phases[at], &session.followed.run);
    let (related, summary) = (&phase.related, &phase.related.summary);
    let (ours, theirs) = (&related.head.state.memory, &summary.head.state.memory);
    let mut cells = Vec::new();
    if let Some(region) = disputed {
        let mut written = |role, touches: &[Touch]| -> Vec<Cell> {
            w.as_role(role, |w| {
                touches.iter().filter(|it| it.write).flat_map(|it| cells_of(w, it, summary.era)).collect()
            })
        };
        let led = written(Role::Leader, &session.leader.run.touches[summary.touches.clone()]);
        cells = written(Role::Follower, &run.touches[phase.touches.clone()]);
        cells.retain(|cell| cell.region == region && !led.contains(cell));
        let logs = related.entry.state.memory.region(region).zip(summary.entry.state.memory.region(region));
        cells.extend(logs.map(|logs| stored_since(w, region, logs.into())).unwrap_or_default());
    } else if let Some(back) = &phase.back {
        let is_own = |region: Region| theirs.region(region).is_none() || related.relation.apart.contains(&region);
        let changes = |region: Region| ours.region(region) != back.state.memory.region(region);
        let touches = run.touches[phase.touches.clone()].iter().chain(&run.touches);
        cells = touches.flat_map(|touch| cells_of(w, touch, summary.era)).collect();
        cells.retain(|cell| is_own(cell.region) && changes(cell.region));
    }
    // Of cells that overlap, the first is kept.
    let mut distinct: Vec<Cell> = related.relation.cells.clone();
    for cell in cells {
        let mut overlaps = |other: &Cell| {
            let distance = w.t.sub(cell.at.address, other.at.address);
            let distance = w.t.as_const(distance).and_then(|distance| distance.to_i64());
            other.region == cell.region
                && distance.is_some_and(|it| -i64::from(cell.size) < it && it < i64::from(other.size))
        };
        if distinct.len() < MAX_CELLS && !distinct.iter().any(&mut overlaps) {
            distinct.push(cell);
        }
    }
    distinct
}

/// What a lane gains in each iteration, if that is always the same.
pub fn stride(w: &mut World, era: u32, slot: Unknowns, back: Lane) -> Option<Term> {
    let next = steadied(w, 0, back.bits);
    let stride = w.t.sub(next, slot.plain);
    (w.era_of(stride) < era && w.t.as_u64(stride) != Some(0)).then_some(stride)
}

fn strides(w: &mut World, era: u32, slots: &[Unknowns], back: Option<&Point>) -> Vec<Option<Term>> {
    (0..slots.len()).map(|at| stride(w, era, slots[at], back?.lanes[at])).collect()
}

/// The strides of the target's slots and of the source's.
pub fn both_strides(w: &mut World, phase: &Phase) -> [Vec<Option<Term>>; 2] {
    let (related, summary) = (&phase.related, &phase.related.summary);
    let theirs = strides(w, summary.era, &summary.unknowns, summary.back.as_ref());
    let head = |(unknown, lane): (&Unknowns, &Lane)| Unknowns { plain: steadied(w, 0, lane.bits), ..*unknown };
    let own: Vec<Unknowns> = related.unknowns.iter().zip(&related.head.lanes).map(head).collect();
    [theirs, strides(w, summary.era, &own, phase.back.as_ref())]
}

pub fn constant(w: &World, term: Option<Term>) -> Option<i64> {
    w.t.as_const(term?)?.to_i64()
}

/// The ways in which the iterations of a phase of single steps may line up, the likeliest first.
pub fn timings(session: &mut Session, at: usize) -> Vec<Timing> {
    let (w, phase) = (&mut session.w, &session.followed.phases[at]);
    let ([theirs, ours], summary) = (both_strides(w, phase), &phase.related.summary);
    let work = |steps: &[crate::sem::Step]| steps.iter().map(|step| step.value.len()).sum::<usize>().max(1) as f64;
    let growth =
        work(&session.leader.run.steps[summary.steps.clone()]) / work(&session.followed.run.steps[phase.steps.clone()]);
    let ahead = summary.steps.start.saturating_sub(phase.steps.start) * 3 >= phase.steps.len();
    let mut found = vec![(growth.ln().abs() + 0.2, Timing::default())];
    for (own, own_stride) in
        ours.iter().enumerate().filter_map(|(at, stride)| Some((at, constant(w, *stride)?))).collect::<Vec<_>>()
    {
        for (slot, stride) in theirs.iter().enumerate() {
            let Some(stride) = constant(w, *stride).filter(|it| it.checked_rem(own_stride) == Some(0)) else {
                continue;
            };
            let (start, led) = (phase.related.entry.lanes[own].bits, summary.entry.lanes[slot].bits);
            let led = w.t.resize(led, w.t.width(start), true);
            let lead = w.t.sub(led, start);
            let peeled = constant(w, Some(lead))
                .and_then(|lead| lead.checked_div(own_stride))
                .filter(|it| (0..=16).contains(it));
            let steps = (stride / own_stride).unsigned_abs();
            if steps <= 256 {
                let timing = Timing { peeled: peeled.unwrap_or(0) as u32, steps: steps as u32, trailing: 0 };
                let doubt = if timing.peeled > 0 && !ahead {
                    1.0
                } else if peeled.is_none() {
                    0.1
                } else {
                    0.0
                };
                found.push(((growth / steps as f64).ln().abs() + doubt, timing));
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut timings = Vec::new();
    for (_, timing) in found {
        timings.extend((!timings.contains(&timing)).then_some(timing));
    }
    timings
}

/// The first values in an iteration that depend on the target's slots and on nothing else of it.
pub fn derived(w: &mut World, summary: &Summary, steps: &[crate::sem::Step]) -> Vec<Lane> {
    let mut defined: FxHashMap<Term, Term> = summary.unknowns.iter().map(|it| (it.lane.poison, Term::FALSE)).collect();
    let is_slot = |var: &Term| summary.unknowns.iter().any(|it| it.plain == *var);
    let mut found = Vec::new();
    for lane in steps.iter().flat_map(|step| &step.value).take(40) {
        let [bits, poison] = [lane.bits, lane.poison].map(|term| steadied(w, 0, term));
        let variables = w.variables_since(summary.era, bits);
        if !variables.is_empty() && variables.iter().all(is_slot) && !is_slot(&bits) {
            found.push(Lane { bits, poison: w.t.substitute(poison, &mut defined), ..*lane });
        }
    }
    found
}

/// What each slot holds on entry and at the head, for a few iterations of all the loops at once.
/// Each of the `watched` terms gets its value at the head for both.
fn traces(session: &Session, watched: &[Term]) -> FxHashMap<Term, Vec<Row>> {
    const ROUNDS: usize = 5;
    let mut slots: Vec<(Term, Lane, Lane)> = Vec::new();
    for phase in &session.followed.phases {
        let (related, summary) = (&phase.related, &phase.related.summary);
        let sides =
            [(&summary.unknowns, &summary.entry, &summary.back), (&related.unknowns, &related.entry, &phase.back)];
        for (unknowns, entry, back) in sides {
            let back = back.as_ref().unwrap_or(entry);
            slots.extend(unknowns.iter().enumerate().map(|(at, it)| (it.plain, entry.lanes[at], back.lanes[at])));
        }
    }
    let (mut traces, mut next) = (FxHashMap::<Term, Vec<Row>>::default(), Vec::new());
    for _ in 0..ROUNDS {
        let mut samples = Samples::default();
        for (at, (plain, entry, _)) in slots.iter().enumerate() {
            let entry = samples.row(&session.w, entry.bits);
            let head = next.get(at).copied().unwrap_or(entry);
            samples.set(*plain, head);
            traces.entry(*plain).or_default().extend([entry, head]);
        }
        for term in watched {
            traces.entry(*term).or_default().extend([samples.row(&session.w, *term); 2]);
        }
        next = slots.iter().map(|slot| samples.row(&session.w, slot.2.bits)).collect();
    }
    traces
}

/// Revises the doubtful links of every phase, from an encoding that left them out.
pub fn infer(session: &mut Session, sketches: &mut std::collections::BTreeMap<u32, Sketch>) {
    let (w, steps) = (&mut session.w, &session.leader.run.steps);
    let derived: Vec<Vec<Lane>> = session
        .followed
        .phases
        .iter()
        .map(|it| derived(w, &it.related.summary, &steps[it.related.summary.steps.clone()]))
        .collect();
    let watched: BTreeSet<Term> = derived.iter().flatten().map(|lane| lane.bits).collect();
    let traces = traces(session, &watched.into_iter().collect::<Vec<_>>());
    for (phase, derived) in session.followed.phases.iter().zip(derived) {
        let Some(sketch) = sketches.get_mut(&phase.related.summary.era) else { continue };
        let strides = both_strides(&mut session.w, phase);
        for (at, guess) in sketch.guesses.iter_mut().enumerate().filter(|(_, guess)| !guess.1) {
            let w = &mut session.w;
            let found = equal(w, phase, &traces, at)
                .or_else(|| affine(w, &strides, at))
                .or_else(|| folded(w, phase, &traces, at))
                .or_else(|| {
                    let own = phase.related.unknowns[at].plain;
                    let same = |lane: &&Lane| {
                        (1..traces[&own].len())
                            .step_by(2)
                            .all(|row| agreement(&traces[&own][row], &traces[&lane.bits][row]).count_ones() >= 14)
                    };
                    derived
                        .iter()
                        .filter(|lane| w.t.width(lane.bits) == w.t.width(own))
                        .find(same)
                        .map(|lane| Guess::Plain(Link::Formula(lane.bits)))
                });
            guess.0 = found.unwrap_or(OWN.0);
        }
    }
}

/// The share, in percent, of the samples in which a slot of the source has the values `theirs` gives for each row.
fn fit(phase: &Phase, ours: &[Row], at: usize, theirs: impl Fn(usize) -> Row) -> u32 {
    let entry = phase.related.entry.lanes[at];
    let is_open = entry.poison == Term::TRUE || entry.free != Term::FALSE;
    let rows: Vec<usize> = (0..ours.len()).filter(|row| !is_open || row % 2 == 1 && *row > 1).collect();
    let hits: u32 = rows.iter().map(|row| agreement(&ours[*row], &theirs(*row)).count_ones()).sum();
    hits * 100 / (rows.len() * COLUMNS) as u32
}

fn equal(w: &mut World, phase: &Phase, traces: &FxHashMap<Term, Vec<Row>>, at: usize) -> Option<Guess> {
    let (related, summary) = (&phase.related, &phase.related.summary);
    let (own, width) = (related.unknowns[at], w.t.width(related.unknowns[at].plain));
    let name = match (phase.owners.get(at), related.relation.cells.get(at.wrapping_sub(phase.owners.len()))) {
        (Some(owner), _) => phase.function.values[owner.0 as usize].name.clone(),
        (_, cell) => cell.and_then(|cell| cell.region).map_or_else(|| "0".into(), |id| w.object(id).key.name.clone()),
    };
    let mut options = Vec::new();
    for (slot, theirs) in summary.unknowns.iter().enumerate().filter(|(_, it)| crate::check::can_take(w, it.lane)) {
        let from = w.t.width(theirs.plain);
        for signed in [true, false].into_iter().take(if from < width { 2 } else { 1 }) {
            let resize = |value: u64| if signed && value >> (from.min(64) - 1) == 1 { value | !mask(from) } else { value } & mask(width);
            let fit = fit(phase, &traces[&own.plain], at, |row| traces[&theirs.plain][row].map(resize));
            let guess = if from == width { Guess::Plain(Link::Slot(slot)) } else { Guess::Resized { slot, signed } };
            let same_start = related.entry.lanes[at].bits == summary.entry.lanes[slot].bits;
            options.push((
                (
                    fit,
                    from == width,
                    likeness(&name, name_of(summary, slot)),
                    same_start,
                    usize::MAX - slot.abs_diff(at),
                ),
                guess,
            ));
        }
    }
    let best = options
        .into_iter()
        .filter(|option| option.0.0 >= if option.0.1 { 85 } else { 92 })
        .max_by_key(|option| option.0);
    let unchanged = phase.back.as_ref().is_some_and(|back| back.lanes[at].bits == own.lane.bits);
    let ours = &traces[&own.plain];
    let steady = (3..ours.len()).step_by(2).all(|row| ours[row] == ours[1]);
    match best {
        Some((score, guess)) if score.1 || !unchanged => Some(guess),
        _ => (unchanged || steady && phase.owners.len() > at).then_some(Guess::Plain(Link::Kept)),
    }
}

fn affine(w: &mut World, [theirs, ours]: &[Vec<Option<Term>>; 2], at: usize) -> Option<Guess> {
    let (own, width) = (ours[at]?, w.t.width(ours[at]?));
    let mut options = Vec::new();
    for (slot, stride) in theirs.iter().enumerate().filter_map(|(slot, stride)| Some((slot, (*stride)?))) {
        let factor = match (constant(w, Some(own)), constant(w, Some(stride))) {
            _ if w.t.resize(stride, width, true) == own => w.t.int(width, 1),
            (Some(own), Some(stride)) if own.checked_rem(stride) == Some(0) => w.t.signed(width, own / stride),
            (_, Some(1)) => own,
            (_, Some(-1)) => w.t.neg(own),
            _ => continue,
        };
        options
            .push(((w.t.width(stride) < width, w.t.as_u64(factor) != Some(1), slot), Guess::Affine { slot, factor }));
    }
    options.into_iter().min_by_key(|option| option.0).map(|option| option.1)
}

/// A reduction that the target spreads over several slots.
fn folded(w: &mut World, phase: &Phase, traces: &FxHashMap<Term, Vec<Row>>, at: usize) -> Option<Guess> {
    use crate::term::{Kind, compute_row};
    let (own, summary) = (phase.related.unknowns[at].plain, &phase.related.summary);
    let width = Some(w.t.width(own)).filter(|width| *width <= 64)?;
    let alike: Vec<usize> =
        (0..summary.unknowns.len()).filter(|slot| w.t.width(summary.unknowns[*slot].plain) == width).collect();
    let is_edge =
        |at: usize| at == 0 || at == alike.len() || summary.owners[alike[at - 1]] != summary.owners[alike[at]];
    let edges: Vec<usize> = (0..=alike.len()).filter(|at| is_edge(*at)).collect();
    let runs = edges
        .iter()
        .flat_map(|start| edges.iter().filter(move |end| **end > start + 1).map(|end| &alike[*start..*end]));
    let mut options = runs
        .flat_map(|slots| [Kind::Add, Kind::Xor, Kind::Or, Kind::And, Kind::Mul].map(|operation| (slots, operation)));
    let (slots, operation) = options.find(|(slots, operation)| {
        let of = |slot: &usize, row: usize| traces[&summary.unknowns[*slot].plain][row];
        let join = |row| {
            slots[1..].iter().fold(of(&slots[0], row), |all, slot| {
                compute_row(operation, width, &[(&all, width), (&of(slot, row), width)])
            })
        };
        fit(phase, &traces[&own], at, join) >= 95
    })?;
    Some(Guess::Folded { slots: slots.to_vec(), operation })
}
