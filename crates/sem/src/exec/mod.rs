//! Runs one side symbolically: every path at once, joined at each block. Loops are left to a [`Guide`].

mod constant;
mod control;
mod entry;
mod event;
mod exception;
mod frame;
mod funclet;
mod goto;
mod guard;
mod handle;
mod havoc;
mod inst;
mod join;
mod refine;
mod sample;

pub use control::{Cut, Progress};
pub use entry::is_defined;
pub(crate) use event::entry_state;
pub use event::{Event, EventKind, Strength, View};
pub use frame::Frame;
pub use guard::Guard;
pub(crate) use guard::Guards;
pub use havoc::{Point, Region, Shape, Unknowns};
pub use havoc::{any_lane, any_point, any_state, free_in_loop, reachable_from};
pub(crate) use inst::lane_at;
pub use join::{edge_if, merge_edges};
pub(crate) use refine::differs_from_own;
pub use refine::{Difference, Fault};
pub use refine::{any_difference, covers, event_differences, lane_differs, reading_differs, view_differences};
pub use refine::{bytes_reach_less, reaches_less};
pub use sample::Sampler;
pub(crate) use sample::{note_written, sampled_bytes, sampled_quiet_handle};

use crate::attr::Promises;
use crate::memory;
use crate::memory::Memory;
use crate::memory::{Accesses, Footprint, Globals, Touch};
use crate::pure::NotModelled;
use crate::value::{Lane, MAX_LANES, MAX_WIDTH, Val, lane_count};
use crate::world::World;
use llrefine_clock::Instant;
use llrefine_ir::analysis::{Item, LoopId, Nest};
use llrefine_ir::span::Span;
use llrefine_ir::{BlockId, Function, Inst, Module, Name, Op, Operand, Type, Value, ValueId};
use llrefine_term::Term;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most terms that one encoding may make.
const MAX_TERMS: usize = 12_000_000;
/// The most lanes that the instructions of a function may have in all.
const MAX_FUNCTION_LANES: u64 = 500_000;

/// The limit that a function passes by its size alone.
pub fn excess(function: &Function) -> Option<String> {
    let lanes = |inst: &Inst| lane_count(&inst.ty).clamp(1, MAX_LANES);
    let all: u64 = function.blocks.iter().flat_map(|block| &block.insts).map(lanes).sum();
    (all > MAX_FUNCTION_LANES).then(|| format!("a function that computes more than {MAX_FUNCTION_LANES} lanes"))
}

/// Why an encoding was given up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Unsupported(String, Span),
    /// This way of encoding does not suit the function; another may.
    GaveUp(String),
    Timeout,
}

pub type Res<T> = Result<T, Stop>;

/// Where execution stands, on the paths that `guard` describes.
#[derive(Clone, Debug)]
pub struct State {
    pub guard: Guard,
    /// How many events have happened. It is also the handle of the latest.
    pub index: Term,
    /// The index after the latest synchronisation with other threads.
    pub synchronised: Term,
    /// The index after the latest event that may have changed inaccessible memory.
    pub hidden: Term,
    pub memory: Memory,
}

/// A state on its way to a block, with the values that it brings for the block's phis.
#[derive(Clone, Debug)]
pub struct Edge {
    pub state: State,
    pub values: Vec<Val>,
}

/// Undefined behaviour, on the paths of `guard` where `condition` holds.
#[derive(Clone, Debug)]
pub struct Undefined {
    pub guard: Guard,
    pub condition: Term,
    pub why: &'static str,
    pub span: Span,
}

/// One execution of an instruction that has a result.
#[derive(Clone)]
pub struct Step<'a> {
    pub function: &'a Function,
    pub inst: &'a Inst,
    pub guard: Guard,
    pub value: Val,
}

/// Where alias scopes start anew.
#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    /// `inside` is the loop instance that it is in, or zero.
    Executed { by: Declarer<'a>, guard: Guard, inside: u32 },
    /// The head of an arbitrary iteration. Earlier iterations may have executed those that follow, up to `end`.
    Head { end: usize },
}

#[derive(Clone, Copy)]
pub enum Declarer<'a> {
    /// A call of `llvm.experimental.noalias.scope.decl`.
    Intrinsic(&'a Inst),
    /// The start of a followed callee with these `noalias` parameters.
    Callee(&'a Function, u64),
}

/// The behaviour of one side.
#[derive(Default)]
pub struct Run<'a> {
    pub arguments: Vec<Val>,
    pub undefined: Vec<Undefined>,
    pub events: Vec<Event>,
    pub steps: Vec<Step<'a>>,
    pub touches: Vec<Touch<'a>>,
    /// Those of the calls that carry alias metadata.
    pub footprints: Vec<Footprint<'a>>,
    pub declarations: Vec<Declaration<'a>>,
    /// The paths that were cut off at a loop's bound.
    pub cut: Vec<Guard>,
    /// Defined functions that were called and not followed.
    pub opaque_callees: BTreeSet<Name>,
}

/// Steers an execution. Each hook may replace what it is shown by something that refines it.
pub trait Guide<'a> {
    /// Runs a loop whose entry edges are pending, with [`Exec::arrive`] and [`Exec::advance`].
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()>;

    fn block(&mut self, _x: &mut Exec<'a, '_>, _block: BlockId) {}

    /// `choices` is how many open choices there were before the instruction.
    fn value(&mut self, _x: &mut Exec<'a, '_>, _inst: &'a Inst, _value: &mut Val, _choices: usize) {}

    /// What a branch or a switch goes by.
    fn condition(&mut self, _x: &mut Exec<'a, '_>, _inst: &'a Inst, lane: Lane) -> Lane {
        lane
    }

    fn event(&mut self, _x: &mut Exec<'a, '_>, _event: &mut Event) {}
}

/// One side of a pair: a function, and the module that gives meaning to its names.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

/// One side of a pair, as the executor needs it.
#[derive(Clone)]
pub struct Program<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub nest: Rc<Nest>,
    /// The defined functions whose bodies are followed.
    pub inlined: BTreeSet<Name>,
}

impl<'a> Program<'a> {
    pub fn side(&self) -> Side<'a> {
        Side { module: self.module, function: self.function }
    }
}

/// What an execution has come to, for reading only.
pub struct Snapshot<'x, 'a> {
    pub state: &'x State,
    pub run: &'x Run<'a>,
    pub frame: &'x Frame<'a>,
}

/// One side, as it runs. It holds the state that each part of the semantics keeps, and those parts' functions act on it.
pub struct Exec<'a, 'w> {
    pub w: &'w mut World,
    pub module: &'a Module,
    /// The source. Its promises about arguments and globals bind the inputs of both sides.
    pub(crate) source: Side<'a>,
    pub(crate) target: Side<'a>,
    pub(crate) usage: OnceCell<crate::library::Usage<'a>>,
    pub(crate) promises: Promises,
    pub(crate) accesses: Accesses<'a>,
    pub(crate) globals: Globals,
    pub(crate) inlined: BTreeSet<Name>,
    pub state: State,
    pub run: Run<'a>,
    pub(crate) frames: Vec<Frame<'a>>,
    pub(crate) span: Span,
    /// While set, the body of this loop (at this depth of frames) is run only to learn its undefined behaviour.
    pub(crate) scouting: Option<(usize, LoopId)>,
    /// The loop instance whose arbitrary iteration is being run, or zero.
    pub(crate) inside: u32,
    /// The names of the other side's blocks that do more than jump.
    pub(crate) working_blocks: OnceCell<FxHashSet<&'a str>>,
    pub deadline: Instant,
    ticks: u32,
}

impl<'a, 'w> Exec<'a, 'w> {
    /// Encodes the side that `w.role` names.
    pub fn encode(
        w: &'w mut World,
        source: &Program<'a>,
        target: &Program<'a>,
        guide: &mut dyn Guide<'a>,
        deadline: Instant,
    ) -> Res<Run<'a>> {
        let program = if w.is_source() { source } else { target };
        let mut x = Exec {
            state: event::entry_state(w),
            w,
            module: program.module,
            source: source.side(),
            target: target.side(),
            usage: OnceCell::new(),
            promises: Promises::default(),
            accesses: Accesses::new(source.module, source.function, &source.inlined),
            globals: Globals::default(),
            inlined: program.inlined.clone(),
            run: Run::default(),
            frames: vec![Frame::new(program.function, program.nest.clone(), Vec::new())],
            span: program.function.span,
            scouting: None,
            inside: 0,
            working_blocks: OnceCell::new(),
            deadline,
            ticks: 0,
        };
        memory::survey_globals(&mut x)?;
        let arguments = x.arguments()?;
        x.run_body(guide, arguments)?;
        memory::approximate_unclaimed_race(&mut x);
        Ok(x.run)
    }

    pub fn frame(&self) -> &Frame<'a> {
        &self.frames[self.frames.len() - 1]
    }

    pub(crate) fn frame_mut(&mut self) -> &mut Frame<'a> {
        let top = self.frames.len() - 1;
        &mut self.frames[top]
    }

    pub fn snapshot(&mut self) -> (&mut World, Snapshot<'_, 'a>) {
        let frame = &self.frames[self.frames.len() - 1];
        (self.w, Snapshot { state: &self.state, run: &self.run, frame })
    }

    /// The block that is running.
    pub fn block(&self) -> BlockId {
        self.frame().block
    }

    /// The line of the latest instruction.
    pub fn line(&self) -> u32 {
        self.span.line
    }

    /// The functions that are running, outermost first.
    pub fn callers(&self) -> impl Iterator<Item = &'a Function> + '_ {
        self.frames.iter().map(|frame| frame.function)
    }

    pub fn is_scouting(&self) -> bool {
        self.scouting.is_some()
    }

    pub fn value_of(&self, value: ValueId) -> Option<&Val> {
        self.frame().env[value.0 as usize].as_ref()
    }

    pub(crate) fn unsupported<T>(&self, what: impl Into<String>) -> Res<T> {
        Err(Stop::Unsupported(what.into(), self.span))
    }

    pub(crate) fn modelled<T>(&self, result: Result<T, NotModelled>) -> Res<T> {
        result.map_err(|NotModelled(what)| Stop::Unsupported(what, self.span))
    }

    pub fn set_state(&mut self, state: State) {
        self.w.here = state.guard;
        self.state = state;
    }

    pub fn set_guard(&mut self, guard: Guard) {
        self.w.here = guard;
        self.state.guard = guard;
    }

    /// Goes on only where `condition` holds.
    pub(crate) fn continue_if(&mut self, condition: Term) {
        let guard = self.w.extend(self.state.guard, condition);
        self.set_guard(guard);
    }

    pub(crate) fn state_if(&mut self, condition: Term) -> State {
        State { guard: self.w.extend(self.state.guard, condition), ..self.state.clone() }
    }

    pub fn undefined_if(&mut self, condition: Term, why: &'static str) {
        if condition != Term::FALSE && self.state.guard != Guard::NEVER {
            self.run.undefined.push(Undefined { guard: self.state.guard, condition, why, span: self.span });
        }
        if condition == Term::TRUE {
            self.set_guard(Guard::NEVER);
        }
    }

    pub(crate) fn check_type(&self, ty: &Type) -> Res<()> {
        match ty {
            _ if ty.is_scalable() => self.unsupported(format!("the scalable type `{ty}`")),
            _ if lane_count(ty) > MAX_LANES => self.unsupported(format!("a value of more than {MAX_LANES} lanes")),
            Type::Int(width) if *width > MAX_WIDTH => {
                self.unsupported(format!("an integer of more than {MAX_WIDTH} bits"))
            }
            Type::Other(name) if !name.starts_with("target(") => self.unsupported(format!("the type `{ty}`")),
            Type::Vector { elem, .. } | Type::Array { elem, .. } => self.check_type(elem),
            Type::Struct(body) => body.fields.iter().try_for_each(|field| self.check_type(field)),
            _ => Ok(()),
        }
    }

    pub fn operand(&mut self, operand: &Operand) -> Res<Val> {
        match &operand.value {
            Value::Local(value) => match self.value_of(*value) {
                Some(value) => Ok(value.clone()),
                // Its definition was skipped as unreachable, so this use is unreachable too.
                None => self.constant(&Operand { ty: operand.ty.clone(), value: Value::Poison }),
            },
            _ => self.constant(operand),
        }
    }

    /// Runs the top frame's function from its entry.
    pub(crate) fn run_body(&mut self, guide: &mut dyn Guide<'a>, arguments: Vec<Val>) -> Res<()> {
        for (index, value) in arguments.into_iter().enumerate() {
            self.frame_mut().env[index] = Some(value);
        }
        let entry = Edge { state: self.state.clone(), values: Vec::new() };
        self.frame_mut().pending[0].push(entry);
        let nest = self.frame().nest.clone();
        self.run_items(guide, &nest.items, None)
    }

    /// Runs whatever is pending among `items`, except at `skipped`.
    pub(crate) fn run_items(&mut self, guide: &mut dyn Guide<'a>, items: &[Item], skipped: Option<BlockId>) -> Res<()> {
        for item in items {
            match *item {
                Item::Block(block) if Some(block) == skipped => {}
                Item::Block(block) => {
                    if let Some(edge) = self.take_pending(block) {
                        self.run_block(guide, block, edge)?;
                    }
                }
                Item::Loop(id) => self.run_loop(guide, id)?,
            }
        }
        Ok(())
    }

    pub(crate) fn take_pending(&mut self, block: BlockId) -> Option<Edge> {
        let edges = std::mem::take(&mut self.frame_mut().pending[block.0 as usize]);
        join::merge_edges(self.w, edges)
    }

    fn run_block(&mut self, guide: &mut dyn Guide<'a>, block: BlockId, edge: Edge) -> Res<()> {
        self.set_state(edge.state);
        self.frame_mut().block = block;
        guide.block(self, block);
        let function = self.frame().function;
        let mut incoming = edge.values.into_iter();
        for inst in &function.blocks[block.0 as usize].insts {
            if self.state.guard == Guard::NEVER {
                break;
            }
            self.tick()?;
            self.span = inst.span;
            self.check_type(&inst.ty)?;
            self.check_handles(inst)?;
            let (choices, events) = (self.w.choices.open.len(), self.run.events.len());
            let brought = if funclet::is_brought(inst) { incoming.next() } else { None };
            let mut value = self.execute(guide, inst, brought)?;
            if let Some(result) = inst.result.filter(|_| self.state.guard != Guard::NEVER) {
                guide.value(self, inst, &mut value, choices);
                if !self.is_scouting() {
                    self.run.steps.push(Step { function, inst, guard: self.state.guard, value: value.clone() });
                }
                self.frame_mut().env[result.0 as usize] = Some(value);
            }
            if matches!(inst.op, Op::Invoke(_)) {
                self.jump(inst.blocks[0], self.state.clone(), None)?;
            } else if matches!(inst.op, Op::CallBr(_)) {
                self.leave_assembly(inst, events)?;
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Res<()> {
        self.ticks += 1;
        if self.w.t.len() > MAX_TERMS || self.w.readings.cost > MAX_TERMS / 10 {
            return Err(Stop::GaveUp(format!("the encoding passed the limit of {MAX_TERMS} terms")));
        }
        if self.ticks.is_multiple_of(16) && Instant::now() > self.deadline { Err(Stop::Timeout) } else { Ok(()) }
    }
}
