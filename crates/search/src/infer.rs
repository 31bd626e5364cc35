//! Infers links from what a few simulated iterations of both sides hold.

use super::links::{Guess, OWN, Sketch, likeness, name_of, steadied};
use super::samples::{COLUMNS, Row, Samples, agreement, mask};
use super::strides::{both_strides, constant};
use llrefine_ir::{Op, Type, ValueId};
use llrefine_kernel::{Cell, Link, Phase, SessionView, Summary, Workbench};
use llrefine_sem::value::Fold;
use llrefine_sem::{Lane, ObjectId, Role};
use llrefine_term::{FloatOp, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

type Traces = FxHashMap<Term, Vec<Row>>;

/// The first values in an iteration that depend on the target's slots and on nothing else of it.
pub fn derived(w: &mut Workbench, summary: &Summary, steps: &[llrefine_sem::Step]) -> Vec<Lane> {
    let mut defined: FxHashMap<Term, Term> = summary.unknowns.iter().map(|it| (it.lane.poison, Term::FALSE)).collect();
    let is_slot = |var: &Term| summary.unknowns.iter().any(|it| it.plain == *var);
    let mut found = Vec::new();
    for lane in steps.iter().flat_map(|step| &step.value).take(40) {
        let [bits, poison] = [lane.bits, lane.poison].map(|term| steadied(w, 0, term));
        let variables = w.variables_since(summary.instance, bits);
        if !variables.is_empty() && variables.iter().all(is_slot) && !is_slot(&bits) {
            found.push(Lane { bits, poison: w.terms().substitute(poison, &mut defined), ..*lane });
        }
    }
    found
}

/// What each slot holds on entry and at the head, for a few iterations of all the loops at once.
/// Each of the `watched` terms gets its value at the head for both.
fn traces(session: &SessionView, watched: &[Term]) -> Traces {
    const ROUNDS: usize = 5;
    let mut slots: Vec<(Term, Lane, Lane)> = Vec::new();
    for phase in &session.source.phases {
        let (related, summary) = (&phase.related, &phase.related.summary);
        let sides =
            [(&summary.unknowns, &summary.entry, &summary.back), (&related.unknowns, &related.entry, &phase.back)];
        for (unknowns, entry, back) in sides {
            let back = back.as_ref().unwrap_or(entry);
            slots.extend(unknowns.iter().enumerate().map(|(at, it)| (it.plain, entry.lanes[at], back.lanes[at])));
        }
    }
    let (mut traces, mut next) = (Traces::default(), Vec::new());
    for round in 0..ROUNDS {
        let mut samples = Samples::default();
        for (at, (plain, entry, _)) in slots.iter().enumerate() {
            let entry = samples.row(&session.w, entry.bits);
            let head = next.get(at).copied().unwrap_or(entry);
            samples.set(*plain, head);
            // Counters that are equal have one term.
            let trace = traces.entry(*plain).or_default();
            trace.truncate(2 * round);
            trace.extend([entry, head]);
        }
        for term in watched {
            let trace = traces.entry(*term).or_default();
            trace.resize(2 * round + 2, samples.row(&session.w, *term));
        }
        next = slots.iter().map(|slot| samples.row(&session.w, slot.2.bits)).collect();
    }
    traces
}

/// What the source reads of the values that its loops carry.
#[derive(Default)]
struct Reads {
    /// The variables of the slots whose values at the head some load gets to see, in their loop or another.
    slots: FxHashSet<Term>,
    /// The locals that something other than a load reads.
    copied: FxHashSet<ObjectId>,
}

fn reads(session: &SessionView) -> Reads {
    let mut flows: FxHashMap<Term, [Term; 2]> = FxHashMap::default();
    for phase in &session.source.phases {
        let (entry, back) = (&phase.related.entry, phase.back.as_ref().unwrap_or(&phase.related.entry));
        for (at, unknown) in phase.related.unknowns.iter().enumerate() {
            flows.insert(unknown.plain, [entry.lanes[at].bits, back.lanes[at].bits]);
        }
    }
    let loads = session.source.run.steps.iter().filter(|step| matches!(step.inst.op, Op::Load(_)));
    let mut pending: Vec<Term> = loads.flat_map(|step| &step.value).map(|lane| lane.bits).collect();
    let mut seen = FxHashSet::default();
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            pending.extend(session.w.t.node(term).args.iter().chain(flows.get(&term).into_iter().flatten()));
        }
    }
    seen.retain(|term| flows.contains_key(term));
    let copies = session.source.run.touches.iter().filter(|it| !it.write && !matches!(it.inst.op, Op::Load(_)));
    Reads { slots: seen, copied: copies.flat_map(|it| session.w.sets.members(it.pointer.targets).to_vec()).collect() }
}

/// Whether a slot is a cell of a local that the target lacks, and which is always written before it is read. It needs no
/// link, and one that the samples suggest is a coincidence.
fn is_dead_cell(phase: &Phase, at: usize, reads: &Reads) -> bool {
    let related = &phase.related;
    let cell = at.checked_sub(phase.owners.len()).and_then(|cell| related.relation.cells.get(cell));
    let is_only_loaded = |cell: &Cell| {
        related.summary.head.state.memory.region(cell.region).is_none()
            && cell.region.is_some_and(|local| !reads.copied.contains(&local))
    };
    cell.is_some_and(is_only_loaded) && !reads.slots.contains(&related.unknowns[at].plain)
}

/// Revises the doubtful links of every phase, from an encoding that left them out.
pub fn infer(session: &mut SessionView, sketches: &mut std::collections::BTreeMap<u32, Sketch>) {
    let (w, steps) = (&mut session.w, &session.target.run.steps);
    let derived: Vec<Vec<Lane>> = session
        .source
        .phases
        .iter()
        .map(|it| derived(w, &it.related.summary, &steps[it.related.summary.steps.clone()]))
        .collect();
    let watched: BTreeSet<Term> = derived.iter().flatten().map(|lane| lane.bits).collect();
    let traces = traces(session, &watched.into_iter().collect::<Vec<_>>());
    let has_cells = session.source.phases.iter().any(|phase| !phase.related.relation.cells.is_empty());
    let reads = if has_cells { reads(session) } else { Reads::default() };
    for (phase, derived) in session.source.phases.iter().zip(derived) {
        let Some(sketch) = sketches.get_mut(&phase.related.summary.instance) else { continue };
        let strides = both_strides(&mut session.w, phase);
        for (at, guess) in sketch.guesses.iter_mut().enumerate().filter(|(_, guess)| !guess.1) {
            if is_dead_cell(phase, at, &reads) {
                *guess = OWN;
                continue;
            }
            let w = &mut session.w;
            let (likely, is_exact) = equal(w, phase, &traces, at).unzip();
            let counted = phase.related.summary.iterations.and(strides[1][at]);
            let counted = counted.map(|factor| match guess.0 {
                Guess::Plain(Link::Slot(slot))
                    if strides[0][slot] == Some(factor) && likeness_of(phase, at, slot) > 0 =>
                {
                    guess.0.clone()
                }
                _ => Guess::Affine { slot: strides[0].len() - 1, factor },
            });
            // One part of a reduction nearly equals the whole where the other parts are mostly zero.
            let whole = (is_exact == Some(false)).then(|| folded(w, phase, &traces, at)).flatten();
            let found = whole
                .or_else(|| converted(w, phase, &strides[0], at))
                .or(likely
                    .filter(|guess| counted.is_none() || is_exact == Some(true) && matches!(guess, Guess::Plain(_))))
                .or(counted)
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
            // What is loaded through a counter that has no link yet differs in the samples, so the first guess stands.
            let keeps_name = matches!(guess.0, Guess::Plain(Link::Slot(slot)) if likeness_of(phase, at, slot) == 2);
            let first = (keeps_name || sketch.is_unchanged || phase.related.summary.iterations.is_some())
                .then(|| guess.0.clone());
            guess.0 = found.or(first).unwrap_or(OWN.0);
        }
    }
}

fn likeness_of(phase: &Phase, at: usize, slot: usize) -> u32 {
    let name = phase.owners.get(at).map_or("0", |owner| &phase.function.values[owner.0 as usize].name);
    likeness(name, name_of(&phase.related.summary, slot))
}

/// A float that counts whole numbers, where the target counts in an integer.
fn converted(w: &mut Workbench, phase: &Phase, strides: &[Option<Term>], at: usize) -> Option<Guess> {
    let Type::Float(kind) = phase.function.values[phase.owners.get(at)?.0 as usize].ty else { return None };
    let (format, start, summary) = (kind.format()?, phase.related.entry.lanes[at].bits, &phase.related.summary);
    let is_kept = |owner: &ValueId| summary.function.values[owner.0 as usize].ty == Type::Float(kind);
    w.t.as_const(start).filter(|_| !summary.owners.iter().any(is_kept))?;
    let width = w.t.width(start);
    let mut convert = |number| w.terms().float(FloatOp::FromInt { signed: true }, format, &[number], width);
    let mut counters = (0..summary.owners.len()).filter(|slot| strides[*slot].is_some());
    let slot = counters.find(|slot| convert(summary.entry.lanes[*slot].bits) == start)?;
    Some(Guess::Plain(Link::Formula(convert(summary.unknowns[slot].plain))))
}

/// The share, in percent, of the samples in which a slot of the source has the values `theirs` gives for each row.
fn fit(phase: &Phase, ours: &[Row], at: usize, theirs: impl Fn(usize) -> Row) -> u32 {
    let entry = phase.related.entry.lanes[at];
    let is_open = entry.poison == Term::TRUE || entry.free != Term::FALSE;
    let rows: Vec<usize> = (0..ours.len()).filter(|row| !is_open || row % 2 == 1 && *row > 1).collect();
    let hits: u32 = rows.iter().map(|row| agreement(&ours[*row], &theirs(*row)).count_ones()).sum();
    hits * 100 / (rows.len() * COLUMNS) as u32
}

/// Also says whether the guess fits every sample.
fn equal(w: &mut Workbench, phase: &Phase, traces: &Traces, at: usize) -> Option<(Guess, bool)> {
    let (related, summary) = (&phase.related, &phase.related.summary);
    let (own, width) = (related.unknowns[at], w.t.width(related.unknowns[at].plain));
    let name = match (phase.owners.get(at), related.relation.cells.get(at.wrapping_sub(phase.owners.len()))) {
        (Some(owner), _) => phase.function.values[owner.0 as usize].name.clone(),
        (_, cell) => cell
            .and_then(|cell| cell.region)
            .map_or_else(|| "0".into(), |id| w.blocks.of(Role::Source).objects[&id].key.name.clone()),
    };
    let mut options = Vec::new();
    for (slot, theirs) in summary.unknowns.iter().enumerate().take(summary.owners.len()) {
        if !llrefine_kernel::can_take(w, theirs.lane) {
            continue;
        }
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
        Some((score, guess)) if score.1 || !unchanged => Some((guess, score.0 == 100)),
        _ => (unchanged || steady && phase.owners.len() > at).then_some((Guess::Plain(Link::Kept), true)),
    }
}

fn affine(w: &mut Workbench, [theirs, ours]: &[Vec<Option<Term>>; 2], at: usize) -> Option<Guess> {
    let (own, width) = (ours[at]?, w.t.width(ours[at]?));
    let mut options = Vec::new();
    for (slot, stride) in theirs.iter().enumerate().filter_map(|(slot, stride)| Some((slot, (*stride)?))) {
        let factor = match (constant(w, Some(own)), constant(w, Some(stride))) {
            _ if w.terms().resize(stride, width, true) == own => w.terms().int(width, 1),
            (Some(own), Some(stride)) if own.checked_rem(stride) == Some(0) => w.terms().signed(width, own / stride),
            (_, Some(1)) => own,
            (_, Some(-1)) => w.terms().neg(own),
            _ => continue,
        };
        options
            .push(((w.t.width(stride) < width, w.t.as_u64(factor) != Some(1), slot), Guess::Affine { slot, factor }));
    }
    options.into_iter().min_by_key(|option| option.0).map(|option| option.1)
}

/// A reduction that the target spreads over several slots.
fn folded(w: &mut Workbench, phase: &Phase, traces: &Traces, at: usize) -> Option<Guess> {
    use llrefine_term::{Kind, compute_row};
    let (own, summary) = (phase.related.unknowns[at].plain, &phase.related.summary);
    let width = Some(w.t.width(own)).filter(|width| *width <= 64 && at < phase.owners.len())?;
    let alike: Vec<usize> =
        (0..summary.owners.len()).filter(|slot| w.t.width(summary.unknowns[*slot].plain) == width).collect();
    let is_edge =
        |at: usize| at == 0 || at == alike.len() || summary.owners[alike[at - 1]] != summary.owners[alike[at]];
    let edges: Vec<usize> = (0..=alike.len()).filter(|at| is_edge(*at)).collect();
    let runs = edges
        .iter()
        .flat_map(|start| edges.iter().filter(move |end| **end > start + 1).map(|end| &alike[*start..*end]));
    let folds = [
        (Kind::Add, Fold::Add),
        (Kind::Xor, Fold::Xor),
        (Kind::Or, Fold::Or),
        (Kind::And, Fold::And),
        (Kind::Mul, Fold::Mul),
    ];
    let adjacent = runs.filter(|slots| slots[slots.len() - 1] - slots[0] < slots.len());
    let mut options = adjacent.flat_map(|slots| folds.iter().map(move |fold| (slots, fold)));
    let (slots, (_, fold)) = options.find(|(slots, (operation, _))| {
        let of = |slot: &usize, row: usize| traces[&summary.unknowns[*slot].plain][row];
        let join = |row| {
            slots[1..].iter().fold(of(&slots[0], row), |all, slot| {
                compute_row(operation, width, &[(&all, width), (&of(slot, row), width)])
            })
        };
        fit(phase, &traces[&own], at, join) >= 95
    })?;
    Some(Guess::Plain(Link::Fold { fold: *fold, first: slots[0], count: slots.len() }))
}
