//! Guesses what the pass knew of arguments, results and variables.

use super::functions::{is_blank, namesakes, passed, returned, returns_blank};
use super::variables::{internal_variables, stored_constants};
use super::{ROUNDS, Search};
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{Attr, Attribute, Attrs, Function, Inst, Op, Operand, Type, Value, ValueId};
use llrefine_kernel::module::{Fact, Facts, Refusal, Step, Subject, UseKind, Uses, is_constant, is_provable_attribute};

/// How far a value is traced back in search of a constant.
const DEPTH: usize = 5;

struct Guesser<'a> {
    source: Uses<'a>,
    target: Uses<'a>,
    facts: Facts,
}

impl Search<'_> {
    /// Houdini: drops the facts that fail, until the rest hold together.
    pub(super) fn establish_facts(&mut self) -> bool {
        let mut facts = Guesser::guess(self.sides().map(Uses::new));
        for _ in 0..2 * ROUNDS {
            let result = self.modules.apply(&Step::Establish(facts.clone()), self.prover);
            tracing::debug!("{facts:?} gave {result:?}");
            match result {
                Err(Refusal::Facts(failed)) => facts.retain(|subject, _| !failed.contains(subject)),
                other => return other.unwrap_or(false),
            }
        }
        false
    }
}

fn is_used(function: &Function, value: ValueId) -> bool {
    insts(function).flat_map(Inst::uses).any(|operand| operand.value == Value::Local(value))
}

/// The one value that all of these are.
fn only<'a>(values: impl IntoIterator<Item = &'a Operand>) -> Option<&'a Operand> {
    let mut values = values.into_iter();
    values.next().filter(|first| values.all(|other| other == *first))
}

/// A new `noundef` has to be proved together with the attributes that were there.
fn new_attributes(old: &Attrs, new: &Attrs) -> Option<Fact> {
    let gains_noundef = new.has(Attribute::NoUndef) && !old.has(Attribute::NoUndef);
    let is_gained = |attr: &&Attr| is_provable_attribute(attr) && (gains_noundef || !old.0.contains(attr));
    let gained: Vec<_> = new.0.iter().filter(is_gained).cloned().collect();
    (!gained.is_empty()).then_some(Fact::Attributes(Attrs(gained)))
}

impl<'a> Guesser<'a> {
    fn guess([source, target]: [Uses<'a>; 2]) -> Facts {
        let pairs: Vec<_> = namesakes([source.module, target.module]).collect();
        let mut guesser = Guesser { source, target, facts: Facts::new() };
        guesser.variables();
        pairs.iter().for_each(|(old, new)| guesser.parameters(old, new));
        // Without other facts, a function's own theorem shows the attributes of its result.
        let has_facts = !guesser.facts.is_empty();
        for (old, new) in pairs.into_iter().filter(|(old, new)| old.signature.ret == new.signature.ret) {
            let is_called = guesser.source.has(&old.name, UseKind::Call);
            let attributes = || new_attributes(&old.ret_attrs, &new.ret_attrs).filter(|_| has_facts);
            let fact = is_called.then(|| guesser.constant_result(old, new).map(Fact::Constant).or_else(attributes));
            guesser.facts.extend(fact.flatten().map(|fact| (Subject::Result(old.name.clone()), fact)));
        }
        guesser.facts
    }

    fn variables(&mut self) {
        for old in internal_variables(self.source.module).filter(|global| !global.constant) {
            let Some(init) = &old.init else { continue };
            let other = stored_constants(&self.source, &old.name).into_iter().find(|value| *value != init);
            let fact = match self.target.module.global(&old.name) {
                Some(new) if new.ty == Type::Int(1) && old.ty != new.ty => other.cloned().map(Fact::InitializerOr),
                Some(new) if !new.constant => None,
                _ if is_blank(init) => other.cloned().map(Fact::Constant),
                _ => Some(Fact::Constant(init.clone())),
            };
            self.facts.extend(fact.map(|fact| (Subject::Variable(old.name.clone()), fact)));
        }
    }

    fn parameters(&mut self, old: &Function, new: &Function) {
        let count = self.source.closed_function(&old.name).map_or(0, |_| old.signature.params.len());
        for (at, value) in (0..count).map(|at| (at, ValueId(at as u32))) {
            let is_fixed = |operand: &&Operand| is_constant(self.source.module, operand);
            let fact = if old.signature.params == new.signature.params {
                let is_replaced = is_used(old, value) && !is_used(new, value);
                let constant = only(passed(&self.target, &new.name, at)).filter(is_fixed).filter(|_| is_replaced);
                constant
                    .cloned()
                    .map(Fact::Constant)
                    .or_else(|| new_attributes(&old.param_attrs[at], &new.param_attrs[at]))
            } else {
                let is_kept = new.values[..new.param_attrs.len()].iter().any(|it| it.name == old.values[at].name);
                let constant = only(passed(&self.source, &old.name, at).into_iter().filter(is_fixed));
                constant.filter(|_| !is_kept).cloned().map(Fact::Constant)
            };
            self.facts.extend(fact.map(|fact| (Subject::Parameter(old.name.clone(), at), fact)));
        }
    }

    /// The target's callers have put a constant in the place of the result, and the function may no longer give it.
    fn constant_result(&self, old: &'a Function, new: &Function) -> Option<Operand> {
        let is_needed = |uses: &Uses| {
            let calls = uses.of(&old.name).iter().filter(|found| found.kind == UseKind::Call);
            calls.into_iter().any(|found| found.inst.result.is_some_and(|result| is_used(found.function, result)))
        };
        let constant = match returns_blank(new) {
            true => self.result_of(old, DEPTH),
            false => only(returned(new)).filter(|value| is_constant(self.source.module, value)).cloned(),
        };
        constant.filter(|_| is_needed(&self.source) && !is_needed(&self.target))
    }

    /// A constant that the function returns from a block which the target has kept.
    fn result_of(&self, old: &'a Function, depth: usize) -> Option<Operand> {
        let new = self.target.module.function(&old.name)?;
        let kept = old.blocks.iter().filter(|block| new.blocks.iter().any(|other| other.name == block.name));
        let ends = kept.map(|block| block.terminator()).filter(|inst| inst.op == Op::Ret);
        ends.flat_map(|inst| &inst.operands).find_map(|value| self.trace(old, value, depth))
    }

    /// A constant that a value may be.
    fn trace(&self, function: &'a Function, operand: &Operand, depth: usize) -> Option<Operand> {
        let Value::Local(value) = operand.value else {
            return is_constant(self.source.module, operand).then(|| operand.clone());
        };
        let depth = depth.checked_sub(1)?;
        let known = |subject| match self.facts.get(&subject)? {
            Fact::Constant(constant) => Some(constant.clone()),
            _ => None,
        };
        let Some(inst) = insts(function).find(|inst| inst.result == Some(value)) else {
            return known(Subject::Parameter(function.name.clone(), value.0 as usize));
        };
        match (&inst.op, &inst.operands[..]) {
            (Op::Phi(_), choices) | (Op::Select(_), [_, choices @ ..]) => {
                choices.iter().take(4).find_map(|choice| self.trace(function, choice, depth))
            }
            (Op::Load(_), [Operand { value: Value::Global(name), .. }]) => known(Subject::Variable(name.clone())),
            _ => self.result_of(self.source.module.function(callee(inst)?)?, depth),
        }
    }
}
