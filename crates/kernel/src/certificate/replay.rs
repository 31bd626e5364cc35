//! Checks a certificate: encodes the pair afresh, takes each step in turn, and proves the obligations that result.

use super::evidence::Evidence;
use super::formula::Reader;
use super::trail::{Namer, Place, places_of_marks, places_of_steps};
use super::{Action, Certificate, LoopRelation, NamedCell, Proof, Step};
use crate::derived::{Derivation, Derived};
use crate::goal::{Goal, Tools};
use crate::hints::{Candidate, Hints, Junction, Position, Site};
use crate::plan::{Cell, Invariant, Link, Move, Pending, Relation, Separation};
use crate::prover::Finding;
use crate::scale::Scales;
use crate::session::{Session, Unproved};
use crate::summary::{Summary, TargetRun, variables_key};
use crate::theorem::{Shown, Theorem};
use crate::unrolled::{Inputs, Unrolled};
use crate::witness::{Aim, Attack, Witness};
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Inst};
use llrefine_sem::{BLOCK_BITS, Cut, Lane, Location, Mem, ObjectKey, Point, Role, Side, Stop, World};
use llrefine_solver::{Effort, TIMEOUT};
use llrefine_term::{Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;

/// The largest cell that a certificate may ask for, in bytes.
const LARGEST_CELL: u32 = 1 << 13;

/// Why a certificate gave no theorem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// Its steps do not fit the pair, or do not prove it.
    Wrong(String),
    /// The solver gave up.
    Undecided(String),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Rejection::Wrong(why) | Rejection::Undecided(why)) = self;
        f.write_str(why)
    }
}

impl From<Stop> for Rejection {
    fn from(stop: Stop) -> Rejection {
        match stop {
            Stop::Unsupported(what, _) => Rejection::Wrong(format!("the pair uses {what}")),
            Stop::GaveUp(why) => Rejection::Wrong(why),
            Stop::Timeout => Rejection::Undecided(TIMEOUT.into()),
        }
    }
}

fn wrong<T>(why: &str) -> Result<T, Rejection> {
    Err(Rejection::Wrong(why.into()))
}

/// The theorem that a certificate proves of a pair, and what it took from the rewriter and the solver to do so.
pub fn replay<'a>(
    source: Side<'a>,
    target: Side<'a>,
    certificate: &Certificate,
    tools: &Tools,
) -> Result<(Theorem<'a>, Evidence), Rejection> {
    let mut goal = Goal::new(source, target, certificate.mode).map_err(|why| Rejection::Wrong(why.to_string()))?;
    goal.keeps_journal = true;
    let (shown, terms) = match &certificate.proof {
        Proof::Identical => {
            let Some(theorem) = goal.prove_identical() else { return wrong("the two functions are not the same") };
            (Shown::Theorem(Box::new(theorem)), Terms::new(false))
        }
        Proof::Scales(each) => return replay_scales(&goal, each, tools),
        Proof::Derived(derivation, inner) => return replay_derived(&goal, *derivation, inner, tools),
        Proof::Matching { encoding, detail, depths, keeps_poison, steps, loops } => {
            let mut session = Session::new(&goal, encoding.clone(), *detail, *depths, tools)?;
            let script = Script::new(session.target(), *keeps_poison, steps, loops);
            (replay_matching(script, &mut session)?, session.into_terms())
        }
        Proof::Unrolling { encoding, depths, formulas, witnesses } => {
            let mut u = Unrolled::encode(&goal, encoding.clone(), Inputs::All, *depths, tools)?;
            let mut reader = Reader { w: &mut u.w, target: &u.target, source: &u.source, entering: None };
            let terms = reader.read(formulas).map_err(Rejection::Wrong)?;
            (replay_unrolling(&mut u, &terms, witnesses.as_deref())?, u.w.t)
        }
    };
    match shown {
        Shown::Theorem(theorem) => Ok((*theorem, Evidence::of(terms))),
        Shown::WithoutUndef | Shown::InPart => wrong("its steps leave out some inputs"),
    }
}

fn replay_scales<'a>(
    goal: &Goal<'a>,
    each: &[Certificate],
    tools: &Tools,
) -> Result<(Theorem<'a>, Evidence), Rejection> {
    let Some(scales) = Scales::of(goal) else { return wrong("the pair does not depend on `vscale`") };
    let (mut theorems, mut evidence) = (Vec::new(), Evidence::default());
    for (vscale, certificate) in scales.values().into_iter().zip(each) {
        let Some(instance) = scales.instance(vscale) else { break };
        let (theorem, more) = replay(instance.source(), instance.target(), certificate, tools)?;
        theorems.push(theorem);
        evidence.extend(more);
    }
    scales
        .conclude(&theorems)
        .map_or_else(|| wrong("it does not cover every value of `vscale`"), |all| Ok((all, evidence)))
}

fn replay_derived<'a>(
    goal: &Goal<'a>,
    derivation: Derivation,
    certificate: &Certificate,
    tools: &Tools,
) -> Result<(Theorem<'a>, Evidence), Rejection> {
    let Some(derived) = Derived::of(goal, derivation) else { return wrong("its first step does not fit the pair") };
    let Some(inner) = derived.goal() else { return wrong("the two functions cannot be compared") };
    let (theorem, evidence) = replay(inner.source(), inner.target(), certificate, tools)?;
    derived.conclude(theorem).map_or_else(|| wrong("its steps are for another mode"), |theorem| Ok((theorem, evidence)))
}

fn replay_matching<'a>(mut script: Script, session: &mut Session<'a>) -> Result<Shown<'a>, Rejection> {
    let encoded = session.encode_source(&mut script, Effort::Brief);
    if let Some(why) = script.error.take() {
        return Err(Rejection::Wrong(why));
    }
    encoded?;
    session.discharge(Effort::Full).map_err(|Unproved { obligation, finding }| match (finding, obligation) {
        (Finding::Undecided(why), _) => Rejection::Undecided(why),
        (_, Some(obligation)) => Rejection::Wrong(format!("after its steps, {}", obligation.topic)),
        (_, None) => Rejection::Wrong("its steps do not encode the source".into()),
    })
}

fn replay_unrolling<'a>(
    u: &mut Unrolled<'a>,
    terms: &[Term],
    witnesses: Option<&[Vec<usize>]>,
) -> Result<Shown<'a>, Rejection> {
    let witness = |positions: &Vec<usize>| {
        let chosen: Option<Vec<Term>> = positions.iter().map(|at| terms.get(*at).copied()).collect();
        chosen.filter(|chosen| chosen.len() == u.w.choices.open.len()).map(Witness)
    };
    let attack = match witnesses.map(|all| all.iter().map(witness).collect::<Option<Vec<Witness>>>()) {
        None => u.attack_all_choices(Aim::Prove, Effort::Full),
        Some(None) => return wrong("a witness does not have one term for each choice of the source"),
        Some(Some(witnesses)) => u.attack(&witnesses, Aim::Prove, Effort::Full),
    };
    match attack {
        Attack::Proved(shown) => Ok(shown),
        Attack::Undecided(why) => Err(Rejection::Undecided(why)),
        Attack::Nothing | Attack::Found(_) => wrong("its witnesses do not cover every input"),
    }
}

/// Hints that are read from a certificate.
struct Script<'c> {
    keeps_poison: bool,
    steps: FxHashMap<&'c Place, Vec<&'c Action>>,
    loops: &'c [LoopRelation],
    /// The target's steps and marks.
    results: FxHashMap<Place, usize>,
    marks: FxHashMap<Place, usize>,
    namer: Namer,
    /// The places that this encoding has passed.
    passed: Vec<Place>,
    takes_memory: bool,
    compared: FxHashSet<(Mem, Mem)>,
    /// The first thing in the certificate that names nothing.
    error: Option<String>,
}

impl<'c> Script<'c> {
    fn new(target: &TargetRun, keeps_poison: bool, steps: &'c [Step], loops: &'c [LoopRelation]) -> Script<'c> {
        let mut by_place: FxHashMap<&Place, Vec<&Action>> = FxHashMap::default();
        steps.iter().for_each(|step| by_place.entry(&step.at).or_default().push(&step.does));
        Script {
            keeps_poison,
            steps: by_place,
            loops,
            results: places_of_steps(&target.run).into_iter().zip(0..).collect(),
            marks: places_of_marks(target).into_iter().zip(0..).collect(),
            namer: Namer::default(),
            passed: Vec::new(),
            takes_memory: false,
            compared: FxHashSet::default(),
            error: None,
        }
    }

    /// What the certificate has the source do where it stands.
    fn actions(&mut self, x: &Position) -> Vec<&'c Action> {
        for visit in &x.trail[self.passed.len()..] {
            self.passed.push(self.namer.next(*visit));
        }
        self.passed.last().and_then(|place| self.steps.get(place)).cloned().unwrap_or_default()
    }

    fn in_target(&mut self, place: &Place) -> Option<usize> {
        let found = self.results.get(place).or(self.marks.get(place)).copied();
        if found.is_none() {
            self.error.get_or_insert_with(|| format!("a step names {place}, which the target does not have"));
        }
        found
    }

    fn candidates(&mut self, x: &Position, index: usize) -> Vec<Candidate> {
        let actions = self.actions(x);
        let candidate = |action: &Action| match action {
            Action::TakeValue { lane, from } if *lane == index => Some(match *from {
                Candidate::Argument { argument, lane } => Candidate::Argument { argument, lane },
                Candidate::Result { ref step, lane } => Candidate::Result { step: self.in_target(step)?, lane },
                Candidate::Stored { instance, invariant } => Candidate::Stored { instance, invariant },
                Candidate::Branch { negated } => Candidate::Branch { negated },
                Candidate::Constant(value) => Candidate::Constant(value),
            }),
            _ => None,
        };
        actions.into_iter().filter_map(candidate).collect()
    }
}

/// A certificate's relation, with these terms for its formulas.
fn resolve(w: &World, terms: &[Term], named: &LoopRelation) -> Option<Relation> {
    let Relation { cells, links, apart, invariants, separations, pending, looks_ahead } = &named.relation;
    let term = |at: &usize| terms.get(*at).copied();
    let region = |key: &Option<ObjectKey>| match key {
        Some(key) => w.blocks.of(Role::Source).objects.iter().find(|(_, it)| it.key == *key).map(|(id, _)| Some(*id)),
        None => Some(None),
    };
    let cell = |cell: &NamedCell| {
        let at = Location { block: term(&cell.block)?, address: term(&cell.address)? };
        let is_a_place = (w.t.width(at.block), w.t.width(at.address)) == (BLOCK_BITS, w.address_bits);
        let resolved = Cell { region: region(&cell.region)?, at, size: cell.size, pointer: cell.pointer };
        (is_a_place && (1..=LARGEST_CELL).contains(&cell.size)).then_some(resolved)
    };
    let link = |link: &Link<usize>| match link {
        Link::Own => Some(Link::Own),
        Link::Kept => Some(Link::Kept),
        &Link::Fold { fold, first, count } => Some(Link::Fold { fold, first, count }),
        Link::Slot(slot) => Some(Link::Slot(*slot)),
        Link::Formula(at) => term(at).map(Link::Formula),
    };
    let invariant = |invariant: &Invariant<usize, NamedCell>| match invariant {
        Invariant::NotPoison(slot) => Some(Invariant::NotPoison(*slot)),
        Invariant::NotUndef(slot) => Some(Invariant::NotUndef(*slot)),
        Invariant::Holds { condition, unless } => {
            Some(Invariant::Holds { condition: term(condition)?, unless: *unless })
        }
        Invariant::Stores { cell: place, slot } => Some(Invariant::Stores { cell: cell(place)?, slot: *slot }),
    };
    let separation = |it: &Separation<NamedCell>| {
        Some(Separation { cells: [cell(&it.cells[0])?, cell(&it.cells[1])?], across: it.across })
    };
    let range = |it: &Pending<usize, NamedCell>| {
        Some(Pending { first: cell(&it.first)?, length: term(&it.length)?, is_copied: it.is_copied })
    };
    Some(Relation {
        pending: pending.iter().map(range).collect::<Option<_>>()?,
        looks_ahead: *looks_ahead,
        cells: cells.iter().map(cell).collect::<Option<_>>()?,
        links: links.iter().map(link).collect::<Option<_>>()?,
        apart: apart.iter().map(region).collect::<Option<_>>()?,
        invariants: invariants.iter().map(invariant).collect::<Option<_>>()?,
        separations: separations.iter().map(separation).collect::<Option<_>>()?,
    })
}

impl<'a> Hints<'a> for Script<'_> {
    fn begin(&mut self) {
        (self.namer, self.passed, self.compared, self.error) = Default::default();
    }

    fn keeps_poison(&self) -> bool {
        self.keeps_poison
    }

    fn lanes(&mut self, x: &mut Position<'_, 'a>, _: &Inst, index: usize, _: Lane, _: bool) -> Vec<Candidate> {
        self.candidates(x, index)
    }

    fn conditions(&mut self, x: &mut Position<'_, 'a>, _: &Inst, _: Lane) -> Vec<Candidate> {
        self.candidates(x, 0)
    }

    fn stores(&mut self, x: &mut Position<'_, 'a>, _: &Inst) -> Option<u32> {
        self.actions(x)
            .into_iter()
            .find_map(|action| if let Action::TakeStores(instance) = action { Some(*instance) } else { None })
    }

    fn marks(&mut self, x: &mut Position<'_, 'a>, _: Junction) -> Vec<usize> {
        let [Action::TakeState { from, memory }] = self.actions(x)[..] else { return Vec::new() };
        self.takes_memory = *memory;
        self.in_target(from).into_iter().collect()
    }

    fn compares(&mut self, source: Mem, target: Mem) -> bool {
        self.takes_memory && self.compared.insert((source, target))
    }

    fn cut(&mut self, x: &mut Position<'_, 'a>, id: LoopId) -> BlockId {
        let header = x.frame.nest.get(id).header;
        let [Action::CutAt(name)] = self.actions(x)[..] else { return header };
        x.frame.function.blocks.iter().position(|block| block.name == *name).map_or(header, |at| BlockId(at as u32))
    }

    fn next_move(&mut self, x: &mut Position<'_, 'a>, _: Site) -> Move {
        if let [Action::Move(chosen)] = self.actions(x)[..] { *chosen } else { Move::Stop }
    }

    fn relation(&mut self, x: &mut Position<'_, 'a>, summary: &Summary<'a>, _: &Cut, _: &Point) -> Relation {
        let mut read = || {
            let named = self.loops.iter().find(|it| it.instance == summary.instance).ok_or("it has no relation")?;
            let entering = Some(variables_key(Role::Source, summary.instance));
            let terms = Reader { w: x.w.w, target: &x.target.run, source: x.run, entering }.read(&named.formulas)?;
            resolve(&x.w, &terms, named).ok_or_else(|| "its relation names what is not there".to_owned())
        };
        read().unwrap_or_else(|why: String| {
            self.error.get_or_insert(format!("in loop {} of the target, {why}", summary.instance));
            Relation::default()
        })
    }
}
