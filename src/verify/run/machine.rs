//! Steers the encoding down the path that the scenario takes, and keeps a trace of it.

use super::given::Given;
use super::scenario::{QUIET, Scalar, label};
use super::{Execution, TraceKind, Traced};
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{Attribute, BlockId, Function, Inst, Op, Operand, Type, Value, global_name, local_name, print_inst};
use llrefine_kernel::{Prover, repeats};
use llrefine_sem::value;
use llrefine_sem::{Event, EventKind, Exec, Guard, Guide, Lane, Res, Run, Stop, Undefined, Val, World, lane_types};
use llrefine_solver::{Answer, Effort};
use llrefine_term::{Model, Term};
use std::collections::BTreeMap;

pub struct Machine<'s> {
    pub given: Given<'s>,
    prover: Prover,
    limit: usize,
    steps: Vec<Traced>,
    end: Option<Traced>,
    /// The last event, in case the run ends in it.
    last_event: Traced,
    /// How many of the run's undefined behaviours, accesses and quiet calls have been looked at.
    seen: [usize; 3],
    /// What each written range was last shown to hold, by block, address and length.
    pub written: BTreeMap<[u64; 3], String>,
}

impl<'s> Machine<'s> {
    pub fn new(given: Given<'s>, prover: Prover, limit: usize) -> Machine<'s> {
        let (steps, end, last_event, seen, written) = Default::default();
        Machine { given, prover, limit, steps, end, last_event, seen, written }
    }

    /// Readings of undef under which a condition holds.
    pub fn readings(&mut self, w: &mut World, condition: Term) -> Option<Model> {
        match self.given.specialise(w, condition) {
            Term::FALSE => None,
            Term::TRUE => Some(Model::default()),
            open => match self.prover.check(&mut w.t, &[open], Effort::Full) {
                Answer::Sat(readings) => Some(readings),
                Answer::Unsat => None,
                Answer::Unknown(why) => {
                    self.end.get_or_insert(Traced { kind: TraceKind::Stopped, line: 0, text: why });
                    None
                }
            },
        }
    }

    fn is_reached(&mut self, w: &mut World, guard: Guard) -> bool {
        self.end.is_none() && !self.given.value(w, w.guards.term(guard)).is_zero()
    }

    fn trace(&mut self, kind: TraceKind, line: u32, text: String) {
        self.steps.push(Traced { kind, line, text });
    }

    fn first_undefined(&mut self, w: &mut World, atoms: &[Undefined]) -> Option<Traced> {
        let mut atoms = atoms.iter();
        let atom = atoms.find(|atom| {
            !self.given.value(w, w.guards.term(atom.guard)).is_zero() && self.readings(w, atom.condition).is_some()
        })?;
        Some(Traced {
            kind: TraceKind::Undefined,
            line: atom.span.line,
            text: format!("undefined behaviour: {}", atom.why),
        })
    }

    /// Takes note of what happened since the last look.
    fn catch_up(&mut self, w: &mut World, run: &Run) {
        if self.end.is_some() {
            return;
        }
        while let Some((event, _)) = w.quiet_calls[0].get(self.seen[2]).cloned() {
            self.note_event(w, &event, QUIET + self.seen[2] as u64, None);
            self.seen[2] += 1;
        }
        self.end = self.first_undefined(w, &run.undefined[self.seen[0]..]).or(self.end.take());
        for touch in run.touches[self.seen[1]..].iter().filter(|touch| touch.write) {
            if self.is_reached(w, touch.guard) {
                let range =
                    [touch.pointer.block, touch.pointer.bits, touch.length].map(|term| self.given.number(w, term));
                self.written.entry(range).or_default();
            }
        }
        (self.seen[0], self.seen[1]) = (run.undefined.len(), run.touches.len());
    }

    /// Is the current instruction on the path? If not, the rest of its block is skipped.
    fn goes_on(&mut self, x: &mut Exec) -> bool {
        self.catch_up(x.w, &x.run);
        let on_path = self.is_reached(x.w, x.state.guard);
        if !on_path {
            x.set_guard(Guard::NEVER);
        }
        on_path
    }

    /// `at` is the instruction that makes it, if that is known.
    fn note_event(&mut self, w: &mut World, event: &Event, handle: u64, at: Option<(&Function, &Inst)>) {
        for text in event.view.as_ref().map(|view| self.show_memory(w, view)).unwrap_or_default() {
            self.trace(TraceKind::Memory, event.span.line, text);
        }
        let mut operands: Vec<_> = at.iter().flat_map(|(_, inst)| &inst.operands).collect();
        operands.sort_by_key(|operand| event.kind != EventKind::Call && !matches!(operand.ty, Type::Ptr(_)));
        let mut types: Vec<_> = operands.iter().flat_map(|operand| lane_types(&operand.ty)).collect();
        types.truncate(if types.len() == event.args.len() { usize::MAX } else { 0 });
        let (number, args) = (label(handle), self.show_lanes(w, &event.args, types.into_iter(), true));
        let text = match (event.kind, &event.callee, at) {
            (EventKind::Return, _, Some((function, _))) if !event.args.is_empty() => {
                format!(
                    "returns {} {}",
                    function.signature.ret,
                    self.show_value(w, &event.args, &function.signature.ret)
                )
            }
            (EventKind::Return, ..) => format!("returns {args}").trim_end().into(),
            (EventKind::Unwind, ..) => "unwinds".into(),
            (EventKind::Diverge, ..) => "never returns".into(),
            (EventKind::Call, Some(callee), _) => format!("event {number}: call {}({args})", global_name(callee)),
            (.., Some((function, inst))) => format!("event {number}: `{}` with ({args})", print_inst(function, inst)),
            _ => format!("event {number}: call ({args})"),
        };
        self.last_event = Traced { kind: TraceKind::Event, line: event.span.line, text };
        if matches!(event.kind, EventKind::Return | EventKind::Unwind | EventKind::Diverge) {
            self.end.get_or_insert(Traced { kind: TraceKind::Exit, ..self.last_event.clone() });
        } else {
            self.steps.push(self.last_event.clone());
        }
    }

    /// A lane that no reading can change becomes a constant.
    fn settle(&mut self, w: &mut World, lane: Lane) -> Lane {
        let open = [lane.bits, lane.poison]
            .map(|term| self.given.specialise(w, term))
            .iter()
            .any(|term| w.t.as_const(*term).is_none());
        if open && lane.reads != llrefine_sem::Set::EMPTY {
            return lane;
        }
        let [bits, poison, block, wild] = [lane.bits, lane.poison, lane.block, lane.wild].map(|term| {
            let value = self.given.value(w, term);
            w.t.constant(value)
        });
        Lane { bits, poison, block, wild, ..value::known_defined(w, lane) }
    }

    fn is_ill_defined(&mut self, w: &mut World, lane: Lane) -> bool {
        let ill_defined = value::ill_defined(w, lane);
        self.readings(w, ill_defined).is_some()
    }

    /// Gives a `freeze` the values that the scenario picks, in the lanes where it has a choice.
    fn choose(&mut self, x: &mut Exec, inst: &Inst, name: &str, value: &mut Val) {
        let Some((chosen, Ok(frozen))) =
            self.given.scenario.choices.get(name).map(|chosen| (chosen, x.operand(&inst.operands[0])))
        else {
            return;
        };
        for ((lane, frozen), chosen) in value.iter_mut().zip(frozen).zip(chosen) {
            let bits = match chosen {
                Scalar::Number(bits) => bits.clone(),
                Scalar::Pointer(place) => llrefine_num::Bits::new(64, self.given.address(x.w, place)),
                _ => continue,
            };
            if self.is_ill_defined(x.w, frozen) {
                lane.bits = x.w.t.constant(bits.zext(x.w.t.width(lane.bits)));
            }
        }
    }

    /// Globals that the scenario names must exist before a pointer to one is needed.
    fn start(&mut self, x: &mut Exec) {
        let named = self.given.scenario.globals();
        let mut symbols: Vec<_> = x
            .module
            .symbols
            .keys()
            .filter(|symbol| !named.is_empty() && named.contains(&*global_name(symbol)))
            .collect();
        symbols.sort();
        symbols
            .into_iter()
            .for_each(|name| _ = x.operand(&Operand { ty: Type::Ptr(0), value: Value::Global(name.clone()) }));
        let function = x.frame().function;
        for (parameter, lanes) in function.values.iter().zip(x.run.arguments.clone()) {
            let text = format!(
                "{} {} = {}",
                parameter.ty,
                local_name(&parameter.name),
                self.show_value(x.w, &lanes, &parameter.ty)
            );
            self.trace(TraceKind::Argument, function.span.line, text);
        }
    }

    /// `aliasing` is the undefined behaviour that takes two accesses.
    pub fn finish(mut self, w: &mut World, run: &Run, aliasing: &[Undefined]) -> Execution {
        self.catch_up(w, run);
        let end = self.first_undefined(w, aliasing).or(self.end);
        let hangs = Traced { kind: TraceKind::Exit, text: "never returns".into(), ..self.last_event };
        Execution { steps: self.steps, end: end.unwrap_or(hangs) }
    }

    pub fn stopped(self, line: u32, text: String) -> Execution {
        Execution { steps: self.steps, end: self.end.unwrap_or(Traced { kind: TraceKind::Stopped, line, text }) }
    }
}

impl<'a> Guide<'a> for Machine<'_> {
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        let cut = x.cut_at(id, x.frame().nest.get(id).header);
        let mut next = x.arrive(self, &cut)?;
        for iterations in 1.. {
            let Some(before) = next.filter(|edge| self.is_reached(x.w, edge.state.guard)) else { break };
            if x.run.steps.len().max(iterations) > self.limit {
                return Err(Stop::GaveUp(format!("still running after {} instructions", self.limit)));
            }
            next = x.advance(self, &cut, before.clone())?.filter(|edge| self.is_reached(x.w, edge.state.guard));
            let repeated = next.as_ref().map_or(Term::FALSE, |after| repeats(x.w, &before, after));
            if let Some(spinning) = next.take_if(|_| self.given.specialise(x.w, repeated) == Term::TRUE) {
                x.spin(self, id, spinning.state);
            }
        }
        Ok(())
    }

    fn block(&mut self, x: &mut Exec<'a, '_>, block: BlockId) {
        if block == BlockId(0) && x.callers().count() == 1 {
            self.start(x);
        }
        self.goes_on(x);
    }

    fn value(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, value: &mut Val, _choices: usize) {
        let Some(result) = inst.result.filter(|_| self.goes_on(x)) else { return };
        let name = local_name(&x.frame().function.values[result.0 as usize].name);
        if inst.op == Op::Freeze {
            self.choose(x, inst, &name, value);
        }
        value.iter_mut().for_each(|lane| *lane = self.settle(x.w, *lane));
        let mut text = format!("{} {name} = {}", inst.ty, self.show_value(x.w, value, &inst.ty));
        let is_passed_on = matches!(inst.op, Op::Phi(_) | Op::Load(_));
        if !is_passed_on && value.iter().any(|lane| lane.poison == Term::TRUE) {
            let operands: Vec<Lane> =
                inst.operands.iter().filter_map(|operand| x.operand(operand).ok()).flatten().collect();
            if !operands.into_iter().any(|lane| self.readings(x.w, lane.poison).is_some()) {
                text += &format!("  (made here by `{}`)", inst.op);
            }
        }
        self.trace(TraceKind::Value, inst.span.line, text);
    }

    fn event(&mut self, x: &mut Exec<'a, '_>, event: &mut Event) {
        self.catch_up(x.w, &x.run);
        if !self.is_reached(x.w, event.guard) {
            return;
        }
        let (function, handle) = (x.frame().function, self.given.number(x.w, event.index) + 1);
        let inst = function.blocks.iter().flat_map(|block| &block.insts).find(|inst| inst.span == event.span);
        let callee = event.callee.as_ref().and_then(|name| x.module.function(name));
        let attrs =
            callee.map(|callee| &callee.attrs).into_iter().chain(inst.and_then(Inst::call).map(|call| &call.attrs));
        let is_trap = event.callee.as_deref().is_some_and(|name| name.starts_with("llvm.") && name.ends_with("trap"));
        if is_trap || attrs.into_iter().any(|attrs| attrs.has(Attribute::NoReturn)) {
            self.given.endless.insert(handle);
        }
        self.note_event(x.w, event, handle, inst.map(|inst| (function, inst)));
    }
}
