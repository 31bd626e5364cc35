//! Runs a function's body: blocks, phis, terminators and landing pads. It also notices a loop that cannot end.

use crate::constant::items;
use crate::machine::{Machine, well_defined};
use crate::stop::{Rule, Step, Stop};
use crate::value::{Value, check_size, lane_types};
use llrefine_ir::analysis::Cfg;
use llrefine_ir::{self as ir, Attribute, BlockId, Function, Inst, Listed, LoopProperty, Metadata, MetadataKind};
use llrefine_ir::{Op, Operand, Type};
use smallvec::SmallVec;
use std::hash::{BuildHasher, BuildHasherDefault};

/// One execution of a body.
pub struct Body<'m> {
    pub function: &'m Function,
    pub registers: Vec<Value>,
    /// What the next landing pad receives.
    exception: Value,
}

/// Brent's cycle detection: a state is remembered for twice as long as the last, and compared with each that follows.
#[derive(Default)]
struct Repetition {
    state: Option<(BlockId, u64, Vec<Value>)>,
    /// The edges taken since.
    edges: Vec<(BlockId, BlockId)>,
    patience: usize,
}

enum Next {
    Block(BlockId),
    Return(Value),
}

/// What `llvm.eh.typeid.for` gives for a type. An exception is of the type that its selector names.
pub fn selector_of(type_info: &Operand) -> u64 {
    let name = if let ir::Value::Global(name) = &type_info.value { &**name } else { "" };
    1 + BuildHasherDefault::<rustc_hash::FxHasher>::default().hash_one(name) % 1_000_003
}

/// Only the usual form is modelled: the exception's address, and a selector.
fn is_exception(ty: &Type) -> bool {
    lane_types(ty).is_ok_and(|lanes| lanes[..] == [&Type::Ptr(0), &Type::Int(32)])
}

impl Repetition {
    fn is_repeated(&mut self, edge: (BlockId, BlockId), progress: u64, registers: &[Value]) -> bool {
        self.edges.push(edge);
        let is_same =
            |(block, then, values): &(_, _, Vec<_>)| (*block, *then) == (edge.1, progress) && values == registers;
        if self.state.as_ref().is_some_and(is_same) {
            return true;
        }
        if self.edges.len() > self.patience + 8 {
            self.patience = self.edges.len() * 2;
            self.state = Some((edge.1, progress, registers.to_vec()));
            self.edges.clear();
        }
        false
    }
}

impl<'m> Machine<'m> {
    pub fn run_body(&mut self, function: &'m Function, mut registers: Vec<Value>) -> Step<Value> {
        registers.truncate(function.signature.params.len());
        registers.resize(function.values.len(), Value::new());
        let mut body = Body { function, registers, exception: Value::new() };
        let (mut block, mut repetition) = (BlockId(0), Repetition::default());
        loop {
            let next = match self.run_block(&mut body, block)? {
                Next::Block(next) => next,
                Next::Return(value) => return Ok(value),
            };
            self.assign_phis(&mut body, block, next)?;
            if repetition.is_repeated((block, next), self.progress, &body.registers) {
                return Err(self.loop_for_ever(function, &repetition.edges));
            }
            block = next;
        }
    }

    pub fn operand(&mut self, body: &Body, operand: &Operand) -> Step<Value> {
        match operand.value {
            ir::Value::Local(id) => Ok(body.registers[id.0 as usize].clone()),
            _ => self.constant(operand),
        }
    }

    pub fn operands(&mut self, body: &Body, operands: &[Operand]) -> Step<SmallVec<[Value; 3]>> {
        operands.iter().map(|operand| self.operand(body, operand)).collect()
    }

    /// LangRef "phi": all phis of a block read their operands before any is assigned.
    fn assign_phis(&mut self, body: &mut Body<'m>, from: BlockId, to: BlockId) -> Step<()> {
        let mut results = Vec::new();
        for inst in &body.function.blocks[to.0 as usize].insts {
            let Op::Phi(flags) = inst.op else { break };
            let index = inst.blocks.iter().position(|block| *block == from).ok_or(Stop::Unsure("an ill-formed phi"))?;
            let value = self.operand(body, &inst.operands[index])?;
            results.push((inst, self.apply_fast_math(flags, &inst.ty, value)?));
        }
        results.into_iter().for_each(|(inst, value)| body.assign(inst, value));
        Ok(())
    }

    fn run_block(&mut self, body: &mut Body<'m>, block: BlockId) -> Step<Next> {
        for inst in &body.function.blocks[block.0 as usize].insts {
            self.spend(1)?;
            self.place = inst.span;
            check_size(&inst.ty)?;
            let value = match &inst.op {
                Op::Phi(_) => continue,
                op if op.is_terminator() => return self.terminate(body, inst),
                Op::LandingPad { .. } => std::mem::take(&mut body.exception),
                Op::Call(call) => self.call_instruction(body, inst, call)?,
                _ => self.execute(body, inst)?,
            };
            body.assign(inst, value);
        }
        Err(Stop::Unsure("a block without a terminator"))
    }

    fn terminate(&mut self, body: &mut Body<'m>, inst: &'m Inst) -> Step<Next> {
        if let Op::Invoke(call) = &inst.op {
            return match self.call_instruction(body, inst, call) {
                Ok(value) => {
                    body.assign(inst, value);
                    Ok(Next::Block(inst.blocks[0]))
                }
                Err(Stop::Unwind(exception)) => self.land(body, inst.blocks[1], exception),
                Err(stop) => Err(stop),
            };
        }
        let mut operands = self.operands(body, &inst.operands)?;
        match &inst.op {
            Op::Ret => Ok(Next::Return(operands.pop().unwrap_or_default())),
            Op::Br if operands.is_empty() => Ok(Next::Block(inst.blocks[0])),
            Op::Br => {
                let condition = well_defined(&operands[0], "a branch on poison or undef")?;
                Ok(Next::Block(inst.blocks[usize::from(condition.bits.is_zero())]))
            }
            Op::Switch => {
                let value = well_defined(&operands[0], "a switch on poison or undef")?;
                let matches = |case: &usize| operands[*case][0].one().is_some_and(|case| case.bits == value.bits);
                Ok(Next::Block(inst.blocks[(1..operands.len()).find(matches).unwrap_or(0)]))
            }
            Op::Unreachable => Err(Stop::Undefined("`unreachable` is reached")),
            Op::Resume if is_exception(&inst.operands[0].ty) && operands[0].iter().all(|lane| lane.one().is_some()) => {
                Err(Stop::Unwind(operands.remove(0)))
            }
            _ => Err(Stop::Unsure("a terminator that is not modelled")),
        }
    }

    /// LangRef "landingpad": a pad is entered for a cleanup, or for a clause that matches the exception.
    fn land(&mut self, body: &mut Body<'m>, block: BlockId, exception: Value) -> Step<Next> {
        let pad = body.function.blocks[block.0 as usize].insts.iter().find(|inst| !matches!(inst.op, Op::Phi(_)));
        let Some(pad @ Inst { op: Op::LandingPad { cleanup, filters }, .. }) = pad else {
            return Err(Stop::Unsure("a funclet"));
        };
        if filters.contains(&true) || !is_exception(&pad.ty) {
            return Err(Stop::Unsure("a landing pad with a filter, or of an unusual type"));
        }
        let selector = exception[1].one().map(|selector| selector.address());
        let catches = |clause: &Operand| clause.value == ir::Value::Zero || Some(selector_of(clause)) == selector;
        // Inlining adds clauses to a pad, so the source's may also be entered for an exception that it does not name.
        if *cleanup || pad.operands.iter().any(catches) || (self.is_source() && self.choose(2) == 1) {
            body.exception = exception;
            return Ok(Next::Block(block));
        }
        Err(Stop::Unwind(exception))
    }

    /// LangRef "mustprogress": an endless loop without effects is undefined only where something forbids it.
    fn loop_for_ever(&mut self, function: &'m Function, cycle: &[(BlockId, BlockId)]) -> Stop {
        if self.frames.last().is_some_and(|frame| frame.promises.has(Attribute::MustProgress)) {
            return self.violation(Attribute::MustProgress, "an endless loop in a `mustprogress` function");
        }
        let cfg = Cfg::new(function);
        let must_progress = |from: BlockId| {
            let node = function.blocks[from.0 as usize].terminator().attachment(MetadataKind::Loop);
            node.into_iter().flat_map(|node| items(self.module, node)).any(|property| {
                matches!(items(self.module, property).first(),
                    Some(Metadata::String(name)) if name == LoopProperty::MustProgress.name().as_bytes())
            })
        };
        let surrounds_cycle = |header: BlockId| cycle.iter().all(|(block, _)| cfg.dominates(header, *block));
        let mut back_edges = cycle.iter().filter(|(_, to)| surrounds_cycle(*to)).peekable();
        if back_edges.peek().is_some() && back_edges.all(|(latch, _)| must_progress(*latch)) {
            return self.violation(Rule::Loop(LoopProperty::MustProgress), "a loop that must progress never ends");
        }
        let is_outer_latch = |block: &BlockId| {
            let mut successors = function.blocks[block.0 as usize].successors().iter();
            must_progress(*block) && successors.any(|next| surrounds_cycle(*next))
        };
        if self.is_source() && cfg.reverse_postorder().iter().any(is_outer_latch) {
            return Stop::Unsure("an endless loop inside one that must progress");
        }
        Stop::Hang
    }
}

impl Body<'_> {
    fn assign(&mut self, inst: &Inst, value: Value) {
        if let Some(id) = inst.result {
            self.registers[id.0 as usize] = value;
        }
    }
}
