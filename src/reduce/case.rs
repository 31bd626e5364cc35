//! What is being reduced.

use super::Change;
use crate::driver::slice;
use crate::verify::Side;
use llrefine_ir::edit::{annotations, insts, jump_to, replace_uses, rewrite, simplify_flow};
use llrefine_ir::parse::validate;
use llrefine_ir::{BinaryOp, Function, Inst, Module, Name, Op, Symbol, Type, Value};
use rustc_hash::FxHashMap;

/// A module, and in it a source and a target, or the one function that goes to `opt`.
#[derive(Clone)]
pub struct Case {
    pub module: Module,
    pub names: Vec<Name>,
}

impl Case {
    pub fn function(&self, side: usize) -> &Function {
        &self.module.functions[self.index(side)]
    }

    pub(super) fn function_mut(&mut self, side: usize) -> &mut Function {
        let index = self.index(side);
        &mut self.module.functions[index]
    }

    fn index(&self, side: usize) -> usize {
        match self.module.symbols.get(&self.names[side]) {
            Some(Symbol::Function(index)) => *index,
            _ => unreachable!("a case defines its sides"),
        }
    }

    pub fn side(&self, side: usize) -> Side<'_> {
        Side { module: &self.module, function: self.function(side) }
    }

    pub(super) fn sides(&self) -> std::ops::Range<usize> {
        0..self.names.len()
    }

    pub fn instructions(&self) -> usize {
        self.module.functions.iter().flat_map(insts).count()
    }

    /// Compared in order.
    pub(super) fn size(&self) -> [usize; 5] {
        let functions = || self.module.functions.iter();
        let bits = |ty: &Type| if let Type::Int(width) = ty.scalar() { *width as usize } else { 0 };
        let operands = || functions().flat_map(insts).flat_map(|inst| &inst.operands);
        [
            self.instructions() + functions().flat_map(insts).filter(|inst| matches!(inst.op, Op::Invoke(_))).count(),
            self.function(0).param_attrs.len() + usize::from(self.function(0).signature.ret != Type::Void),
            operands().map(|operand| 1 + bits(&operand.ty)).sum(),
            functions().map(|function| annotations(function).len()).sum(),
            self.module.to_string().len(),
        ]
    }

    /// With `changes` made and what they leave unused removed. `None` if that is ill-formed.
    pub fn changed(&self, changes: &[Change]) -> Option<Case> {
        let mut case = self.clone();
        Change::apply(changes, &mut case)?;
        for side in case.sides() {
            simplify_flow(case.function_mut(side));
            validate(&case.module, case.function(side)).ok()?;
            tidy(case.function_mut(side));
        }
        case.module = slice(&case.module, &case.sides().map(|side| case.function(side)).collect::<Vec<_>>());
        case.module.functions.iter().all(|function| validate(&case.module, function).is_ok()).then_some(case)
    }
}

/// Folds choices on constants and removes unused computations. None of this changes what the function does.
fn tidy(function: &mut Function) {
    loop {
        let selected: Vec<_> = insts(function)
            .filter(|inst| matches!(inst.op, Op::Select(flags) if flags.0 == 0))
            .filter_map(|inst| Some((inst.result?, inst.operands[1 + choice(inst)?].clone())))
            .collect();
        replace_uses(function, |id| selected.iter().find(|(select, _)| *select == id).map(|(_, arm)| arm.clone()));
        let (needed, mut changed) = (needed_values(function), false);
        *function = rewrite(function, |builder, _, inst| match (choice(&inst), inst.result) {
            (Some(successor), None) => {
                changed = true;
                builder.push(jump_to(&inst, successor));
            }
            (_, Some(result)) if !needed[result.0 as usize] && is_pure(&inst) => changed = true,
            _ => builder.push(inst),
        });
        if !changed {
            return;
        }
        simplify_flow(function);
    }
}

/// Which way a branch, a switch or a select on a constant goes.
fn choice(inst: &Inst) -> Option<usize> {
    let condition = inst.operands.first()?;
    match (&inst.op, &condition.value) {
        (Op::Br | Op::Select(_), Value::Bits(bit)) => Some(usize::from(*bit == 0)),
        (Op::Switch, Value::Bits(_)) => inst.operands.iter().rposition(|case| case == condition),
        _ => None,
    }
}

/// By `ValueId`.
pub(super) fn used_values(function: &Function) -> Vec<bool> {
    let mut used = vec![false; function.values.len()];
    for operand in insts(function).flat_map(Inst::uses) {
        if let Value::Local(id) = operand.value {
            used[id.0 as usize] = true;
        }
    }
    used
}

/// The same, leaving out the uses by computations that are not needed themselves.
fn needed_values(function: &Function) -> Vec<bool> {
    let is_removable = |inst: &&Inst| inst.result.is_some() && is_pure(inst);
    let (removable, mut to_visit): (Vec<&Inst>, Vec<&Inst>) = insts(function).partition(is_removable);
    let mut definitions: FxHashMap<_, _> = removable.into_iter().map(|inst| (inst.result, inst)).collect();
    let mut needed = vec![false; function.values.len()];
    while let Some(inst) = to_visit.pop() {
        for operand in inst.uses() {
            if let Value::Local(id) = operand.value {
                needed[id.0 as usize] = true;
                to_visit.extend(definitions.remove(&Some(id)));
            }
        }
    }
    needed
}

fn is_pure(inst: &Inst) -> bool {
    use BinaryOp::*;
    use Op::*;
    let acts = matches!(inst.op, Load(_) | CmpXchg { .. } | AtomicRmw(..) | VaArg | LandingPad { .. } | Funclet { .. });
    !acts && inst.call().is_none() && !matches!(inst.op, Binary(UDiv | SDiv | URem | SRem, _))
}
