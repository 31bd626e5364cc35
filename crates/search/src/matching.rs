//! Picks the values and states of the target that the source's may be, by name, by position and by sampling.

use super::path::Path;
use super::samples::{COLUMNS, Samples, agreement};
use llrefine_ir::{Function, Inst, is_numbered};
use llrefine_kernel::{Candidate, Cell, Junction, Marked, Position, TargetRun};
use llrefine_sem::{Event, EventKind, Guard, Lane, Mem, World};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of the target's lanes, around the latest match, are compared by sampling.
const WINDOW: usize = 600;
/// Failed guesses that may be made before most are skipped. A right guess earns more.
const CREDIT: i32 = 16;
const EVERY_COLUMN: u32 = (1 << COLUMNS) - 1;

/// What the target has, looked up in several ways.
pub struct Catalogue<'a> {
    /// Its arguments and each lane of each step, with the number of steps before.
    lanes: Vec<(usize, Lane)>,
    /// How the kernel knows each of those.
    names: Vec<Candidate>,
    by_bits: FxHashMap<Term, Vec<usize>>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    marks_by_guard: FxHashMap<Guard, Vec<usize>>,
    marks_by_name: FxHashMap<&'a str, Vec<usize>>,
    /// Terms and memories from these on are the source's alone.
    first_own: (usize, Mem),
}

pub struct Matcher<'a> {
    catalogue: Catalogue<'a>,
    pub samples: Samples,
    path: Path,
    /// The lane after the latest match.
    cursor: usize,
    claimed: FxHashSet<usize>,
    claimed_marks: FxHashSet<usize>,
    compared: FxHashSet<(Mem, Mem)>,
    offered: Vec<usize>,
    /// Terms of the source that seem to be the target's and were not proved so, and those made from them.
    pub lost: FxHashSet<Term>,
    /// What an invariant says that a load from an address gives, with its width.
    expected: FxHashMap<Term, (Candidate, u32)>,
    credit: i32,
    skipped: u32,
}

impl<'a> Catalogue<'a> {
    fn new(w: &World, target: &TargetRun<'a>) -> Catalogue<'a> {
        let mut lanes: Vec<(usize, Lane)> = target.run.arguments.iter().flatten().map(|lane| (0, *lane)).collect();
        let arguments = target.run.arguments.iter().enumerate();
        let arguments = arguments
            .flat_map(|(argument, value)| (0..value.len()).map(move |lane| Candidate::Argument { argument, lane }));
        let mut names: Vec<Candidate> = arguments.collect();
        let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, step) in target.run.steps.iter().enumerate() {
            let name = step.inst.result.map(|result| &*step.function.values[result.0 as usize].name);
            if let Some(name) = name.filter(|name| !is_numbered(name)) {
                by_name.entry(name).or_default().extend(lanes.len()..lanes.len() + step.value.len());
            }
            lanes.extend(step.value.iter().map(|lane| (at, *lane)));
            names.extend((0..step.value.len()).map(|lane| Candidate::Result { step: at, lane }));
        }
        let mut by_bits: FxHashMap<Term, Vec<usize>> = FxHashMap::default();
        lanes.iter().enumerate().for_each(|(at, (_, lane))| by_bits.entry(lane.bits).or_default().push(at));
        let (mut marks_by_guard, mut marks_by_name) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (at, mark) in target.marks.iter().enumerate() {
            marks_by_guard.entry(mark.state.guard).or_default().push(at);
            if let Marked::Block(block) = mark.at {
                marks_by_name.entry(&*mark.function.blocks[block.0 as usize].name).or_default().push(at);
            }
        }
        Catalogue {
            lanes,
            names,
            by_bits,
            by_name,
            marks_by_guard,
            marks_by_name,
            first_own: (w.t.len(), w.memories.next()),
        }
    }
}

/// A few of some sorted positions, from just before `cursor` on.
fn around(positions: Option<&Vec<usize>>, cursor: usize) -> &[usize] {
    let positions = positions.map_or(&[][..], Vec::as_slice);
    let next = positions.partition_point(|at| *at < cursor);
    &positions[next.saturating_sub(8)..positions.len().min(next + 32)]
}

/// What lies ahead is likelier than what lies behind.
fn distance(at: usize, cursor: usize) -> usize {
    if at >= cursor { at - cursor } else { (cursor - at) * 4 }
}

impl<'a> Matcher<'a> {
    pub fn new(w: &World, target: &TargetRun<'a>) -> Matcher<'a> {
        Matcher {
            catalogue: Catalogue::new(w, target),
            samples: Samples::default(),
            path: Path::default(),
            cursor: 0,
            claimed: FxHashSet::default(),
            claimed_marks: FxHashSet::default(),
            compared: FxHashSet::default(),
            offered: Vec::new(),
            lost: FxHashSet::default(),
            expected: FxHashMap::default(),
            credit: CREDIT,
            skipped: 0,
        }
    }

    pub fn first_own_term(&self) -> usize {
        self.catalogue.first_own.0
    }

    pub fn begin(&mut self) {
        (self.cursor, self.credit) = (0, CREDIT);
        self.claimed.clear();
        self.claimed_marks.clear();
        self.compared.clear();
        self.lost.clear();
        self.expected.clear();
    }

    fn claim(&mut self, at: usize) {
        if self.claimed.insert(at) {
            self.cursor = at + 1;
        }
    }

    fn can_afford(&mut self) -> bool {
        self.skipped += 1;
        self.credit > 0 || self.skipped.is_multiple_of(8)
    }

    pub fn lanes(&mut self, x: &mut Position, inst: &Inst, lane: Lane, chooses: bool) -> Vec<Candidate> {
        self.offered.clear();
        if lane.poison == Term::TRUE || x.w.t.as_const(lane.bits).is_some() && lane.poison == Term::FALSE {
            return Vec::new();
        }
        let (lanes, cursor) = (&self.catalogue.lanes, self.cursor);
        let same_bits = around(self.catalogue.by_bits.get(&lane.bits), cursor).iter().copied();
        let nearest =
            same_bits.min_by_key(|at| (lanes[*at].1 != lane, self.claimed.contains(at), distance(*at, cursor)));
        if let Some(at) = nearest.filter(|_| x.w.t.as_const(lane.bits).is_none()) {
            // The same value in another branch says nothing of how the target computes it here.
            let name = inst.result.map_or("", |result| &x.frame.function.values[result.0 as usize].name);
            let named = around(self.catalogue.by_name.get(name), cursor);
            let is_rewritten = |it: &usize| !self.claimed.contains(it) && lanes[*it].1.bits != lane.bits;
            if !(self.claimed.contains(&at) && matches!(named, [only] if is_rewritten(only))) {
                let tgt = lanes[at].1;
                self.claim(at);
                return if tgt == lane { Vec::new() } else { vec![self.catalogue.names[at]] };
            }
        }
        if let Some(at) = self.same_on_this_path(x, lane.bits) {
            self.offered.push(at);
            return vec![self.catalogue.names[at]];
        }
        if let Some(tgt) = self.expected_of(x, inst, lane) {
            return [tgt].into_iter().chain(self.guesses(x, inst, lane, chooses)).collect();
        }
        if self.is_lost(&x.w, lane.bits) || x.w.is_reading(lane.bits) || !self.can_afford() {
            return Vec::new();
        }
        let guesses = self.guesses(x, inst, lane, chooses);
        self.credit -= guesses.len() as i32;
        guesses
    }

    /// The lane of the target that a term becomes once the branches that lead here are decided, as after jump threading.
    fn same_on_this_path(&mut self, x: &mut Position, bits: Term) -> Option<usize> {
        let decided = self.path.decide(x, bits, self.catalogue.first_own.0);
        let is_telling = decided != bits && x.w.t.as_const(decided).is_none();
        let same = around(self.catalogue.by_bits.get(&decided).filter(|_| is_telling), self.cursor).iter().copied();
        same.min_by_key(|at| (self.claimed.contains(at), distance(*at, self.cursor)))
    }

    /// What an invariant says that a load gives.
    pub fn expected_of(&self, x: &mut Position, inst: &Inst, lane: Lane) -> Option<Candidate> {
        let instance = x.w.instance;
        let loaded = x.run.touches.last().filter(|touch| std::ptr::eq(touch.inst, inst) && !self.expected.is_empty());
        let expected = loaded.and_then(|touch| {
            self.expected
                .get(&super::links::steadied(&mut x.w, instance, touch.pointer.bits))
                .or(self.expected.get(&touch.pointer.bits))
        });
        expected.filter(|(_, width)| *width == x.w.t.width(lane.bits)).map(|(tgt, _)| *tgt)
    }

    /// What is made from a value that could not be matched will not match either.
    fn is_lost(&mut self, w: &World, bits: Term) -> bool {
        const NEAR: usize = 48;
        let (mut queue, mut next) = (vec![bits], 0);
        while let Some(term) = queue.get(next).filter(|_| next < NEAR && !self.lost.is_empty()) {
            if self.lost.contains(term) {
                self.lost.insert(bits);
                return true;
            }
            queue.extend(w.t.node(*term).args.iter().filter(|arg| arg.index() >= self.catalogue.first_own.0));
            next += 1;
        }
        false
    }

    fn guesses(&mut self, x: &mut Position, inst: &Inst, lane: Lane, chooses: bool) -> Vec<Candidate> {
        let name = inst.result.map_or("", |result| &x.frame.function.values[result.0 as usize].name);
        let (w, lanes, cursor) = (&mut x.w, &self.catalogue.lanes, self.cursor);
        let (width, row) = (w.t.width(lane.bits), self.samples.row(w, lane.bits));
        let defined = EVERY_COLUMN & !self.samples.holds(w, lane.poison);
        let reached = defined & self.samples.holds(w, w.guards.term(x.state.guard));
        let telling = if reached.count_ones() >= 3 {
            reached
        } else if defined != 0 {
            defined
        } else {
            EVERY_COLUMN
        };
        let first = row[telling.trailing_zeros() as usize];
        let uniform = agreement(&row, &[first; COLUMNS]) & telling == telling;
        let named = around(self.catalogue.by_name.get(name), cursor);
        let window = cursor.saturating_sub(WINDOW)..lanes.len().min(cursor + WINDOW);
        let mut ranked = Vec::new();
        for at in window.clone().chain(named.iter().copied().filter(|at| !window.contains(at))) {
            let (tgt, is_named, is_free) = (lanes[at].1, named.contains(&at), !self.claimed.contains(&at));
            let is_next = is_free && (cursor..cursor + 12).contains(&at);
            // The samples say little of a choice, unless it is only of a float's NaNs and zeros.
            let is_blind = uniform || chooses && !matches!(inst.ty.scalar(), llrefine_ir::Type::Float(_));
            if w.t.width(tgt.bits) != width || is_blind && !is_named && !is_next || tgt.poison == Term::TRUE {
                continue;
            }
            if tgt.bits == lane.bits && !is_free {
                continue;
            }
            let agrees = agreement(&row, &self.samples.row(w, tgt.bits)) & telling;
            let agrees = if lane.free != Term::FALSE && tgt.free == Term::FALSE && !is_named { 0 } else { agrees };
            let alone = inst.ty.scalar() == &inst.ty;
            let likely = agrees == telling || is_named && is_free && alone && (chooses || agrees != 0);
            if likely && w.may_adopt(tgt.bits) {
                ranked.push((((agrees ^ telling).count_ones(), !is_named, !is_free, distance(at, cursor)), at));
            }
        }
        ranked.sort_unstable();
        ranked.dedup_by_key(|guess| lanes[guess.1].1.bits);
        if !uniform
            && !chooses
            && ranked.first().is_some_and(|guess| guess.0.0 * 2 <= telling.count_ones())
            && lane.bits.index() >= self.catalogue.first_own.0
        {
            self.lost.insert(lane.bits);
        }
        self.offered.extend(ranked.iter().take(2).map(|guess| guess.1));
        let mut guesses: Vec<Candidate> = self.offered.iter().map(|at| self.catalogue.names[*at]).collect();
        if uniform
            && (2..=64).contains(&width)
            && lane.free == Term::FALSE
            && lane.wild == Term::TRUE
            && !chooses
            && named.is_empty()
            && w.t.as_const(lane.bits).is_none()
        {
            guesses.push(Candidate::Constant(first));
        }
        guesses
    }

    /// Where the target branches under the same guard, it likely goes by the same condition, or by the opposite.
    /// Where it does not branch, the condition may be a constant.
    pub fn conditions(&mut self, x: &mut Position, inst: &Inst, lane: Lane) -> Vec<Candidate> {
        let (guard, width) = (x.w.guards.term(x.state.guard), x.w.t.width(lane.bits));
        if x.w.t.as_const(lane.bits).is_some() || guard.index() >= self.catalogue.first_own.0 {
            return Vec::new();
        }
        if self.is_lost(&x.w, lane.bits) {
            let decided = self.path.decide(x, lane.bits, self.catalogue.first_own.0);
            let is_the_targets = x.target.branches.get(&x.state.guard).is_some_and(|it| it.2.bits == decided);
            return is_the_targets.then_some(Candidate::Branch { negated: false }).into_iter().collect();
        }
        let first_successor =
            |function: &Function, inst: &Inst| function.blocks[inst.blocks[0].0 as usize].name.clone();
        let (row, own_name) = (self.samples.row(&x.w, lane.bits), first_successor(x.frame.function, inst));
        let (mut guesses, w) = (Vec::new(), &mut x.w);
        if let Some((function, theirs, tgt)) =
            x.target.branches.get(&x.state.guard).filter(|it| w.t.width(it.2.bits) == width)
        {
            if tgt.bits == lane.bits || width == 1 && w.terms().not(tgt.bits) == lane.bits {
                let is_the_same = Lane { bits: lane.bits, ..*tgt } == lane;
                return if is_the_same {
                    Vec::new()
                } else {
                    vec![Candidate::Branch { negated: tgt.bits != lane.bits }]
                };
            }
            guesses.push(Candidate::Branch { negated: false });
            guesses.extend((width == 1).then_some(Candidate::Branch { negated: true }));
            let agreeing = agreement(&row, &self.samples.row(w, tgt.bits)).count_ones() as usize;
            let same_name = first_successor(function, theirs) == own_name;
            guesses.rotate_left(usize::from(width == 1 && !same_name && agreeing < COLUMNS / 2));
            guesses.truncate(if same_name || agreeing.is_multiple_of(COLUMNS) { 1 } else { 2 });
            guesses.retain(|_| same_name || lane.bits.index() >= self.catalogue.first_own.0);
        }
        if width == 1 && self.can_afford() && !self.catalogue.by_bits.contains_key(&lane.bits) {
            let reached = self.samples.holds(w, guard);
            let usual = (self.samples.holds(w, lane.bits) & reached).count_ones() * 2 > reached.count_ones();
            guesses.extend([usual, !usual].map(|value| Candidate::Constant(value.into())));
            self.credit -= 1;
        }
        guesses
    }

    /// A load of this cell is likely to give this value.
    pub fn expect(&mut self, cell: Cell, value: Candidate) {
        self.expected.insert(cell.at.address, (value, cell.size * 8));
    }

    pub fn took(&mut self, own: Lane, lane: Lane) {
        self.lost.remove(&own.bits);
        self.credit = (self.credit + 3).min(CREDIT);
        if let Some(at) = self.offered.iter().copied().find(|at| self.catalogue.lanes[*at].1 == lane) {
            self.claim(at);
        }
    }

    pub fn compares(&mut self, ours: Mem, theirs: Mem) -> bool {
        ours >= self.catalogue.first_own.1 && self.compared.insert((ours, theirs))
    }

    pub fn marks(&mut self, x: &mut Position, at: Junction) -> Vec<usize> {
        let (target, marks) = (x.target, &x.target.marks);
        let block = if let Junction::Block(block) = at { Some(block) } else { None };
        let steps = self.catalogue.lanes.get(self.cursor.saturating_sub(1)).map_or(0, |lane| lane.0);
        let cursor = marks.partition_point(|mark| mark.steps <= steps).saturating_sub(1);
        let name = block.map_or("", |block| &x.frame.function.blocks[block.0 as usize].name);
        let named = around(self.catalogue.marks_by_name.get(name).filter(|_| !is_numbered(name)), cursor);
        let suits = |mark: &usize| match (at, marks[*mark].at) {
            (Junction::Event(event), Marked::Event(position)) => target.run.events[position].is_like(event),
            (at, theirs) => matches!((at, theirs), (Junction::Block(_), Marked::Block(_))),
        };
        let rank =
            |mark: &usize| (!named.contains(mark), marks[*mark].state.index != x.state.index, distance(*mark, cursor));
        let open = |mark: &usize| suits(mark) && (block.is_some() || !self.claimed_marks.contains(mark));
        let alike = around(self.catalogue.marks_by_guard.get(&x.state.guard), cursor).iter().copied();
        let is_join = block.is_some_and(|block| x.frame.nest.cfg.preds(block).len() > 1);
        if let Some(mark) = alike.filter(open).min_by_key(rank) {
            self.claimed_marks.insert(mark);
            let ends = matches!(at, Junction::Event(Event { kind: EventKind::Return | EventKind::Unwind, .. }));
            return if ends { Vec::new() } else { vec![mark] };
        }
        let guard = x.w.guards.term(x.state.guard);
        if block.is_some() && (guard.index() < self.catalogue.first_own.0 || !is_join && named.is_empty()) {
            return Vec::new();
        }
        let nearby = cursor.saturating_sub(16)..marks.len().min(cursor + if block.is_some() { 16 } else { 256 });
        let nearby = nearby.filter(|mark| (is_join || block.is_none()) && !named.contains(mark));
        let mut guesses: Vec<usize> = nearby.chain(named.iter().copied()).filter(open).collect();
        guesses.sort_by_key(rank);
        let (reached, index) = (self.samples.holds(&x.w, guard), self.samples.row(&x.w, x.state.index));
        guesses.retain(|mark| {
            let state = &marks[*mark].state;
            let theirs = self.samples.holds(&x.w, x.w.guards.term(state.guard));
            let in_step = agreement(&index, &self.samples.row(&x.w, state.index)) & reached == reached;
            (theirs == reached && in_step || named.contains(mark) && theirs & reached != 0)
                && x.w.may_adopt(x.w.guards.term(state.guard))
        });
        guesses.dedup_by_key(|mark| marks[*mark].state.guard);
        guesses.truncate(2);
        guesses
    }
}
