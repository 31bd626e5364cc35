//! The state of one running function, and what is known of its text.

use super::{Edge, Guard};
use crate::value::{Val, lane_count};
use llrefine_ir::analysis::{Nest, Origin, Origins, private_slots};
use llrefine_ir::edit::insts;
use llrefine_ir::{BlockId, Function, Inst, Intrinsic, Op, Operand, Value, ValueId};
use llrefine_term::Term;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::rc::Rc;

/// One activation of a function.
pub struct Frame<'a> {
    pub function: &'a Function,
    pub nest: Rc<Nest>,
    /// What the caller's arguments are based on.
    pub(crate) passed: Vec<Origin>,
    pub(crate) origins: OnceCell<Origins>,
    /// Known once a pad has run.
    pub(super) funclets: OnceCell<super::funclet::Funclets>,
    marked: OnceCell<Vec<ValueId>>,
    private: OnceCell<FxHashSet<ValueId>>,
    definitions: OnceCell<Vec<Option<&'a Inst>>>,
    used: OnceCell<FxHashSet<ValueId>>,
    /// The call that made it, unless it is the outermost.
    pub(crate) call: Option<&'a Inst>,
    /// Its `noalias` parameters, a bit for each, if it is a callee that the source follows.
    pub(crate) exclusive: u64,
    /// How many blocks of the heap its side had allocated before it began.
    pub(crate) first_allocation: usize,
    pub(crate) env: Vec<Option<Val>>,
    pub(crate) block: BlockId,
    pub(crate) pending: Vec<Vec<Edge>>,
    /// For each loop being run, the live-out values at each edge that left it.
    pub(crate) exits: Vec<Vec<(Guard, Vec<Option<Val>>)>>,
    pub(crate) returns: Vec<Edge>,
    /// Their one value is the exception's handle.
    pub(crate) unwinds: Vec<Edge>,
    pub(crate) stack: Vec<crate::memory::ObjectId>,
    /// The copies that were made for its `byval` parameters, if it is a followed callee.
    pub(crate) copies: Vec<crate::memory::ObjectId>,
    /// The result of each `llvm.stacksave`, and how long the stack was then.
    pub(crate) saved: Vec<(ValueId, Term, usize)>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(function: &'a Function, nest: Rc<Nest>, passed: Vec<Origin>) -> Frame<'a> {
        Frame {
            function,
            passed,
            origins: OnceCell::new(),
            funclets: OnceCell::new(),
            marked: OnceCell::new(),
            private: OnceCell::new(),
            definitions: OnceCell::new(),
            used: OnceCell::new(),
            call: None,
            exclusive: 0,
            first_allocation: 0,
            env: vec![None; function.values.len()],
            block: BlockId(0),
            pending: vec![Vec::new(); function.blocks.len()],
            exits: vec![Vec::new(); nest.loops.len()],
            returns: Vec::new(),
            unwinds: Vec::new(),
            stack: Vec::new(),
            copies: Vec::new(),
            saved: Vec::new(),
            nest,
        }
    }

    /// The phi or other value of this function whose lanes these are, for each lane of some values.
    pub fn lane_owners(&self, values: &[ValueId]) -> Vec<ValueId> {
        let lanes = |value: &ValueId| lane_count(&self.function.values[value.0 as usize].ty) as usize;
        values.iter().flat_map(|value| std::iter::repeat_n(*value, lanes(value))).collect()
    }

    pub(crate) fn is_in_a_loop(&self) -> bool {
        self.nest.loops_of(self.block).next().is_some()
    }

    /// The instruction that defines an operand.
    pub(crate) fn definition(&self, operand: &Operand) -> Option<&'a Inst> {
        let Value::Local(value) = operand.value else { return None };
        let index = || {
            let mut definitions = vec![None; self.function.values.len()];
            for inst in insts(self.function) {
                inst.result.inspect(|result| definitions[result.0 as usize] = Some(inst));
            }
            definitions
        };
        self.definitions.get_or_init(index)[value.0 as usize]
    }

    /// Whether any instruction uses the result of this one.
    pub(crate) fn is_used(&self, inst: &Inst) -> bool {
        let local = |operand: &Operand| if let Value::Local(value) = operand.value { Some(value) } else { None };
        let used = || insts(self.function).flat_map(Inst::uses).filter_map(local).collect();
        inst.result.is_some_and(|result| self.used.get_or_init(used).contains(&result))
    }

    /// Whether a pointer is into an alloca whose address is used only to access it.
    pub(crate) fn is_private(&self, pointer: &Operand) -> bool {
        matches!(pointer.value, Value::Local(value) if self.private.get_or_init(|| private_slots(self.function)).contains(&value))
    }

    /// Whether the bytes of a private slot may leave it other than by a plain load.
    pub(crate) fn copies_memory(&self) -> bool {
        let is_volatile = |inst: &Inst| matches!(&inst.op, Op::Load(access) | Op::Store(access) if access.volatile);
        insts(self.function)
            .any(|inst| is_volatile(inst) || matches!(inst.intrinsic(), Some(Intrinsic::MemCpy | Intrinsic::MemMove)))
    }

    /// Whether `llvm.lifetime.start` names an alloca, which then begins dead.
    pub(crate) fn starts_dead(&self, alloca: ValueId) -> bool {
        let named =
            |inst: &Inst| if let Value::Local(value) = inst.operands.last()?.value { Some(value) } else { None };
        let starts = || insts(self.function).filter(|inst| inst.intrinsic() == Some(Intrinsic::LifetimeStart));
        self.marked.get_or_init(|| starts().filter_map(named).collect()).contains(&alloca)
    }
}
