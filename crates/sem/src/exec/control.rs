//! Control flow: terminators, joins, and the steps from which a guide runs a loop.

use super::join;
use super::{Declaration, Declarer};
use crate::attr;
use crate::attr::loop_properties;
use crate::exec::EventKind;
use crate::exec::Guard;
use crate::exec::{Edge, Exec, Guide, Res, State};
use crate::memory;
use crate::value;
use crate::value::{Lane, Val};
use crate::world::World;
use llrefine_ir::LoopProperty;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{Attribute, BlockId, Inst, Op, Value, ValueId};
use llrefine_term::Term;

/// Where a loop is cut: a block that every iteration passes. An edge to the cut brings the block's phis, and then
/// the values that were computed before it in the iteration and are still needed.
#[derive(Clone)]
pub struct Cut {
    pub id: LoopId,
    pub block: BlockId,
    /// What each of the edge's values is.
    pub slots: Vec<ValueId>,
    phis: usize,
}

impl<'a> Exec<'a, '_> {
    /// Takes an edge from the current block. An unwind edge brings the exception too.
    pub(crate) fn jump(&mut self, to: BlockId, state: State, exception: Option<Val>) -> Res<()> {
        let (function, nest, from) = (self.frame().function, self.frame().nest.clone(), self.frame().block);
        let scouted = self.scouting.filter(|(depth, _)| *depth == self.frames.len());
        if state.guard == Guard::NEVER || scouted.is_some_and(|(_, id)| !nest.contains(id, to)) {
            return Ok(());
        }
        let mut values = Vec::new();
        for phi in function.blocks[to.0 as usize].insts.iter().take_while(|inst| matches!(inst.op, Op::Phi(_))) {
            let entry = phi.blocks.iter().position(|block| *block == from).expect("a phi has an entry for each edge");
            values.push(self.operand(&phi.operands[entry])?);
        }
        values.extend(exception);
        for left in nest.loops_of(from).take_while(|id| !nest.contains(*id, to)) {
            let current =
                |value: &ValueId| self.value_of(*value).filter(|_| nest.cfg.dominates(nest.home(*value), from));
            let live = nest.get(left).live_out.iter().map(|value| current(value).cloned()).collect();
            self.frame_mut().exits[left.0 as usize].push((state.guard, live));
        }
        let Some(next) = self.join_after(to) else {
            self.frame_mut().pending[to.0 as usize].push(Edge { state, values });
            return Ok(());
        };
        for (phi, value) in function.blocks[to.0 as usize].insts.iter().filter_map(|inst| inst.result).zip(values) {
            self.frame_mut().env[phi.0 as usize] = Some(value);
        }
        self.frame_mut().block = to;
        let jumped = self.jump(next, state, None);
        self.frame_mut().block = from;
        jumped
    }

    /// An operand that LangRef requires to be neither poison nor undef.
    pub(crate) fn require_defined(&mut self, lane: Lane, why: &'static str) -> Lane {
        let ill_defined = value::ill_defined(self.w, lane);
        self.undefined_if(ill_defined, why);
        lane
    }

    pub(crate) fn branch(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst) -> Res<()> {
        let Some(operand) = inst.operands.first() else { return self.jump(inst.blocks[0], self.state.clone(), None) };
        const WHY: &str = "a branch on poison or undef";
        let own = self.operand(operand)?[0];
        self.require_defined(own, WHY);
        let value = guide.condition(self, inst, own);
        let value = if value == own { own.bits } else { self.require_defined(value, WHY).bits };
        let mut arms: Vec<(BlockId, Term)> = Vec::new();
        let mut add = |w: &mut World, block, condition| match arms.iter_mut().find(|arm| arm.0 == block) {
            Some(arm) => arm.1 = w.t.or(arm.1, condition),
            None => arms.push((block, condition)),
        };
        let (mut taken, mut otherwise) = (value, inst.blocks[inst.blocks.len() - 1]);
        if inst.op == Op::Switch {
            (taken, otherwise) = (Term::FALSE, inst.blocks[0]);
            for (case, block) in inst.operands.iter().zip(&inst.blocks).skip(1) {
                let case = self.operand(case)?[0].bits;
                let this = self.w.t.eq(value, case);
                taken = self.w.t.or(taken, this);
                add(self.w, *block, this);
            }
        } else {
            add(self.w, inst.blocks[0], value);
        }
        let rest = self.w.t.not(taken);
        add(self.w, otherwise, rest);
        for (block, condition) in arms {
            let state = self.state_if(condition);
            self.jump(block, state, None)?;
        }
        Ok(())
    }

    pub(crate) fn ret(&mut self, guide: &mut dyn Guide<'a>, inst: &Inst) -> Res<()> {
        let mut value = Val::new();
        if let Some(operand) = inst.operands.first() {
            value = self.operand(operand)?;
        }
        if self.frames.len() == 1 {
            attr::keep_capture_promises(self, inst.operands.first().map(|operand| (operand, &value[..])))?;
        }
        let value = attr::keep_return_promises(self, value)?;
        if self.frames.len() == 1 {
            self.leave(guide, EventKind::Return, value.to_vec());
        } else {
            let edge = Edge { state: self.state.clone(), values: vec![value] };
            self.frame_mut().returns.push(edge);
        }
        Ok(())
    }

    /// An exception leaves `inst` on the paths where `condition` holds.
    pub(crate) fn unwind(
        &mut self,
        guide: &mut dyn Guide<'a>,
        inst: &Inst,
        condition: Term,
        exception: Val,
    ) -> Res<()> {
        let state = self.state_if(condition);
        if state.guard == Guard::NEVER {
            return Ok(());
        }
        if matches!(inst.op, Op::Invoke(_)) {
            return self.jump(inst.blocks[1], state, Some(exception));
        }
        let staying = self.state.clone();
        self.set_state(state);
        if self.must_not_unwind_to_caller() {
            self.undefined_if(
                Term::TRUE,
                "an exception goes to the caller from a funclet whose exceptions go to a pad",
            );
        } else if self.frame().function.attrs.has(Attribute::NoUnwind) {
            self.undefined_if(Term::TRUE, "an exception leaves a `nounwind` function");
        } else if self.frames.len() == 1 {
            self.leave(guide, EventKind::Unwind, exception.to_vec());
        } else {
            let edge = Edge { state: self.state.clone(), values: vec![exception] };
            self.frame_mut().unwinds.push(edge);
        }
        self.set_state(staying);
        Ok(())
    }

    pub(crate) fn run_loop(&mut self, guide: &mut dyn Guide<'a>, id: LoopId) -> Res<()> {
        let nest = self.frame().nest.clone();
        let body = nest.get(id);
        let entries = if body.reducible { &body.blocks[..1] } else { &body.blocks[..] };
        if entries.iter().all(|block| self.frame().pending[block.0 as usize].is_empty()) {
            return Ok(());
        }
        if self.is_scouting() {
            self.run_items(guide, &body.items, None)?;
            self.take_pending(body.header);
        } else {
            guide.run_loop(self, id)?;
        }
        let exits = std::mem::take(&mut self.frame_mut().exits[id.0 as usize]);
        for (at, value) in body.live_out.iter().enumerate() {
            let defined = exits.iter().filter_map(|(guard, live)| Some((*guard, live[at].clone()?))).collect();
            let merged = join::merge(self.w, defined, |w, pick, a, b| w.pick_val(pick, &a, &b));
            self.frame_mut().env[value.0 as usize] = merged.map(|(_, value)| value);
        }
        Ok(())
    }

    /// The cut at a block of the loop's spine.
    pub fn cut_at(&self, id: LoopId, block: BlockId) -> Cut {
        let (function, nest) = (self.frame().function, &self.frame().nest);
        let brought = |inst: &&Inst| super::funclet::is_brought(inst);
        let insts = function.blocks[block.0 as usize].insts.iter();
        let mut slots: Vec<ValueId> = insts.take_while(brought).filter_map(|inst| inst.result).collect();
        let phis = slots.len();
        if block != nest.get(id).header {
            slots.extend(nest.carried_past(function, id, block));
        }
        Cut { id, block, slots, phis }
    }

    /// Runs the pending edges of a loop up to the cut, and takes them from there.
    pub fn arrive(&mut self, guide: &mut dyn Guide<'a>, cut: &Cut) -> Res<Option<Edge>> {
        let nest = self.frame().nest.clone();
        let body = nest.get(cut.id);
        if cut.block != body.header || !body.reducible {
            self.run_items(guide, &body.items, Some(cut.block))?;
        }
        let Some(mut edge) = self.take_pending(cut.block) else { return Ok(None) };
        for slot in &cut.slots[cut.phis..] {
            let ty = self.frame().function.values[slot.0 as usize].ty.clone();
            edge.values.push(self.operand(&llrefine_ir::Operand { ty, value: Value::Local(*slot) })?);
        }
        Ok(Some(edge))
    }

    /// Runs one iteration, from the cut to the cut. What leaves the loop on the way waits at its destination.
    pub fn advance(&mut self, guide: &mut dyn Guide<'a>, cut: &Cut, mut edge: Edge) -> Res<Option<Edge>> {
        for (slot, value) in cut.slots[cut.phis..].iter().zip(edge.values.split_off(cut.phis)) {
            self.frame_mut().env[slot.0 as usize] = Some(value);
        }
        self.frame_mut().pending[cut.block.0 as usize].push(edge);
        let nest = self.frame().nest.clone();
        self.run_items(guide, &nest.get(cut.id).items, None)?;
        self.arrive(guide, cut)
    }

    pub(crate) fn declare_scopes(&mut self, by: Declarer<'a>) {
        self.run.declarations.push(Declaration::Executed { by, guard: self.state.guard, inside: self.inside });
    }

    /// Runs what stands for every iteration of a loop instance.
    pub fn any_iteration<T>(&mut self, instance: u32, run: impl FnOnce(&mut Self) -> T) -> T {
        let (head, outer) = (self.run.declarations.len(), std::mem::replace(&mut self.inside, instance));
        self.run.declarations.push(Declaration::Head { end: head });
        crate::attr::forget_unwritten(self);
        let result = run(self);
        self.run.declarations[head] = Declaration::Head { end: self.run.declarations.len() };
        self.inside = outer;
        result
    }

    /// Runs up to `iterations` ahead for the sake of their undefined behaviour, and forgets all else but where they lead.
    /// Their accesses are kept, unless they declare alias scopes: those iterations will be run again, in the same scopes.
    pub fn scout(&mut self, guide: &mut dyn Guide<'a>, cut: &Cut, edge: &Edge, iterations: u32) -> Res<Option<Edge>> {
        let releases = memory::side(self.w).releases.len();
        let env = self.frame().env.clone();
        let (touches, footprints, declarations) =
            (self.run.touches.len(), self.run.footprints.len(), self.run.declarations.len());
        self.scouting = Some((self.frames.len(), cut.id));
        let mut next = Some(edge.clone());
        for _ in 0..iterations {
            let Some(edge) = next.take() else { break };
            next = self.advance(guide, cut, edge)?;
        }
        self.scouting = None;
        self.run.footprints.truncate(footprints);
        if self.run.declarations.drain(declarations..).count() > 0 {
            self.run.touches.truncate(touches);
        }
        self.frame_mut().env = env;
        memory::side(self.w).releases.truncate(releases);
        Ok(next)
    }

    /// Where one iteration from `edge` leads, if every path of it goes round with no undefined behaviour, event, write
    /// or open choice. It leaves no trace.
    pub fn idle_iteration(&mut self, guide: &mut dyn Guide<'a>, cut: &Cut, edge: &Edge) -> Res<Option<Edge>> {
        let (undefined, touches, choices) =
            (self.run.undefined.len(), self.run.touches.len(), self.w.choices.open.len());
        let (approximations, written) =
            (self.w.approximations.len(), self.w.sampler.as_ref().map(|sampler| sampler.written.clone()));
        let next = self.scout(guide, cut, edge, 1)?.filter(|_| self.w.approximations.len() == approximations);
        self.w.approximations.truncate(approximations);
        if let Some((sampler, written)) = self.w.sampler.as_mut().zip(written) {
            sampler.written = written;
        }
        let quiet = (self.run.undefined.len(), self.w.choices.open.len()) == (undefined, choices);
        self.run.undefined.truncate(undefined);
        self.run.touches.truncate(touches);
        let (before, same) =
            (&edge.state, |a: &State, b: &State| (a.guard, a.index, &a.memory) == (b.guard, b.index, &b.memory));
        Ok(next.filter(|next| quiet && same(before, &next.state)))
    }

    /// What is promised of a loop that is about to run. LangRef "willreturn" covers the functions that are called, and
    /// "mustprogress" does not.
    pub fn progress(&self, id: LoopId) -> Progress {
        let frame = self.frame();
        let marks = |latch: BlockId| {
            let branch = frame.function.blocks[latch.0 as usize].terminator();
            loop_properties(self.module, branch, LoopProperty::MustProgress).next().is_some()
        };
        let mut around = frame.nest.loops_of(frame.nest.get(id).header);
        if self.callers().any(|function| function.attrs.has(Attribute::WillReturn)) {
            Progress::Ends
        } else if frame.function.attrs.has(Attribute::MustProgress)
            || around.any(|it| frame.nest.latches(it).all(marks))
        {
            Progress::EndsOrActs
        } else {
            Progress::None
        }
    }

    /// A loop repeats one state for ever, with no event.
    pub fn spin(&mut self, guide: &mut dyn Guide<'a>, id: LoopId, state: State) {
        self.set_state(state);
        let header = self.frame().nest.get(id).header;
        self.span = self.frame().function.blocks[header.0 as usize].terminator().span;
        self.undefined_if(self.w.t.bool(self.progress(id) > Progress::None), "a loop that must progress runs for ever");
        let event = self.new_event(EventKind::Diverge, "", Vec::new(), None);
        self.emit(guide, event);
    }
}

/// What a loop is promised to do, from the weakest promise to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    None,
    EndsOrActs,
    Ends,
}
