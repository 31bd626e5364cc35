//! Facts about the values that pass between functions: arguments, results, and what variables hold.
//!
//! Each function gets one goal, between two copies of itself. Both take every fact for granted where they receive a value.
//! Just before giving a value, the first shows it to an observer, and the second shows what the fact makes of it.
//!
//! If all the goals hold, so do all the facts, by induction on the length of a run: up to the first value that breaks a
//! fact, a function runs as its first copy does. The observer need not return, so no later undefined behaviour, which
//! might rest on the broken fact, can excuse a difference in what it is shown.

use super::code::{PLAIN, address_of, call_like};
use super::constants::{is_constant, is_same_constant};
use super::signatures::{abi_of, is_passed_plainly, receiver};
use super::uses::{UseKind, Uses, direct_callee, is_ordinary};
use super::{Modules, Prove, Refusal, Subject, require};
use llrefine_ir::edit::{Builder, add_function, insts, replace_uses, rewrite};
use llrefine_ir::parse::validate;
use llrefine_ir::{
    Access, Attr, Attribute, Attrs, Flags, Function, FunctionType, Inst, IntPredicate, MemoryEffects, Module, Name, Op,
    Operand, Type, Value, ValueId,
};
use llrefine_sem::{Side, has_exact_body};
use std::collections::{BTreeMap, BTreeSet};

/// What holds of a value, unless it is poison or undef and can be refined to such a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Constant(Operand),
    /// An argument or a result is as these attributes say.
    Attributes(Attrs),
    /// An integer variable holds its initializer or this other value, so one bit can stand for it.
    InitializerOr(Operand),
}

pub type Facts = BTreeMap<Subject, Fact>;

const OBSERVER: &str = "llrefine.observe";

/// Whether an attribute speaks of the value alone.
pub fn is_provable_attribute(attr: &Attr) -> bool {
    use Attribute::{Align, NoFpClass, NoUndef, NonNull, Range};
    matches!(attr.kind(), Some(Align | NoFpClass | NoUndef | NonNull | Range))
}

/// Whether every place that gives or receives the value is known, and the fact suits it.
fn is_well_stated(uses: &Uses, subject: &Subject, fact: &Fact) -> bool {
    let layout = &uses.module.layout;
    let fits = |ty: &Type| match fact {
        Fact::Constant(value) => value.ty == *ty && is_constant(uses.module, value),
        Fact::Attributes(attrs) => attrs.0.iter().all(is_provable_attribute),
        Fact::InitializerOr(_) => false,
    };
    match subject {
        Subject::Parameter(name, at) => uses
            .closed_function(name)
            .is_some_and(|function| is_passed_plainly(uses, function, *at) && fits(&function.signature.params[*at])),
        Subject::Result(name) => uses
            .module
            .function(name)
            .is_some_and(|function| has_exact_body(function) && is_ordinary(function) && fits(&function.signature.ret)),
        Subject::Variable(name) => {
            let global = uses.scalar_variable(name).filter(|global| !global.constant);
            global.and_then(|global| global.init.as_ref()).is_some_and(|init| match fact {
                Fact::Constant(value) => {
                    let starts_so =
                        matches!(init.value, Value::Undef | Value::Poison) || is_same_constant(layout, init, value);
                    starts_so && fits(&init.ty)
                }
                Fact::InitializerOr(other) => {
                    let is_integer = |it: &Operand| matches!((&it.ty, &it.value), (Type::Int(_), Value::Bits(_)));
                    is_integer(init) && is_integer(other) && init.ty == other.ty
                }
                Fact::Attributes(_) => false,
            })
        }
        Subject::Variadic(_) => false,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Copy {
    /// The source of a goal, which shows each value as it is.
    Shown,
    /// The target of a goal, which shows what the fact makes of it.
    Claimed,
    /// What takes the function's place once every goal is proved.
    Final,
}

/// Makes the copies of each function.
struct Copier<'a> {
    module: &'a Module,
    facts: &'a Facts,
    observer: Function,
    /// The variable with a fact that each load or store accesses, by its function and its ordinal.
    accesses: BTreeMap<(&'a Name, usize), &'a Name>,
}

impl Modules {
    pub(super) fn establish(&mut self, facts: &Facts, prover: &mut dyn Prove) -> Result<bool, Refusal> {
        if facts.is_empty() {
            return Ok(false);
        }
        let uses = Uses::new(&self.source);
        let ill_stated = facts.iter().filter(|(subject, fact)| !is_well_stated(&uses, subject, fact));
        let mut failed: BTreeSet<Subject> = ill_stated.map(|(subject, _)| subject.clone()).collect();
        if !failed.is_empty() {
            return Err(Refusal::Facts(failed));
        } else if self.source.symbols.contains_key(OBSERVER) {
            return Err(Refusal::of(&OBSERVER.into(), "the name is reserved"));
        }
        let (copier, mut observed) = (Copier::new(&uses, facts), self.source.clone());
        add_function(&mut observed, copier.observer.clone());
        let mut functions = Vec::new();
        for function in &self.source.functions {
            let owed = copier.owed_by(function);
            if !owed.is_empty() {
                let copies = [Copy::Shown, Copy::Claimed].map(|copy| copier.copy(function, copy));
                let sides = copies.each_ref().map(|function| Side { module: &observed, function });
                let is_well_formed = copies.iter().all(|copy| validate(&observed, copy).is_ok());
                if !is_well_formed || require(sides, self.mode, prover, &mut self.readings).is_err() {
                    failed.extend(owed);
                }
            }
            functions.push(copier.copy(function, Copy::Final));
        }
        if !failed.is_empty() {
            return Err(Refusal::Facts(failed));
        }
        let mut refined = Module { functions, ..self.source.clone() };
        for global in &mut refined.globals {
            if let Some(Fact::InitializerOr(_)) = facts.get(&Subject::Variable(global.name.clone())) {
                let clear = Operand { ty: Type::Int(1), value: Value::Bits(0) };
                (global.ty, global.init, global.align) = (Type::Int(1), Some(clear), Some(1));
            }
        }
        if let Some(error) = refined.functions.iter().find_map(|function| validate(&refined, function).err()) {
            return Err(Refusal::Other(error.to_string()));
        }
        self.source = refined;
        Ok(true)
    }
}

/// Replaces any attributes of the same kinds.
fn add_attributes(attrs: &mut Attrs, added: &Attrs) {
    attrs.0.retain(|old| old.kind().is_none_or(|kind| !added.has(kind)));
    attrs.0.extend(added.0.iter().cloned());
}

/// A parameter gives way to a constant. What was accessed through it is then no longer argument memory, and what was
/// promised of those accesses no longer holds.
fn forget_parameter(own: &mut Attrs, parameter: &mut Attrs, constant: &Operand) {
    if matches!(constant.value, Value::Bits(_) | Value::WideBits(_) | Value::Zero) {
        return;
    }
    let abi = abi_of(parameter);
    let is_of_extent =
        |attr: &Attr| matches!(attr.kind(), Some(Attribute::Dereferenceable | Attribute::DereferenceableOrNull));
    parameter.0.retain(|attr| is_provable_attribute(attr) || is_of_extent(attr) || abi.0.contains(attr));
    for attr in &mut own.0 {
        if let Attr::Memory(MemoryEffects { argmem, other, .. }) = attr {
            *other = Access { read: other.read || argmem.read, write: other.write || argmem.write };
        }
    }
}

fn is_other(builder: &mut Builder, value: Operand, other: &Operand) -> Operand {
    builder.binary(Op::ICmp(IntPredicate::Eq, Flags::default()), value, other.clone())
}

impl<'a> Copier<'a> {
    fn new(uses: &Uses<'a>, facts: &'a Facts) -> Copier<'a> {
        let signature = FunctionType { ret: Type::Void, params: Vec::new(), variadic: true };
        let mut observer = Function::declaration(OBSERVER.into(), signature.into());
        let effects = MemoryEffects { inaccessible: Access { read: true, write: true }, ..MemoryEffects::default() };
        let promises = [Attribute::NoUnwind, Attribute::NoFree, Attribute::NoSync].map(Attr::Flag);
        observer.attrs = Attrs(promises.into_iter().chain([Attr::Memory(effects)]).collect());
        let mut accesses = BTreeMap::new();
        for subject in facts.keys() {
            if let Subject::Variable(name) = subject {
                let found = uses.of(name).iter().filter(|found| matches!(found.kind, UseKind::Read | UseKind::Write));
                accesses.extend(found.map(|found| ((&found.function.name, found.ordinal), name)));
            }
        }
        Copier { module: uses.module, facts, observer, accesses }
    }

    fn with_fact(&self, subject: Option<Subject>) -> Option<(&'a Subject, &'a Fact)> {
        self.facts.get_key_value(&subject?)
    }

    fn variable_at(&self, function: &Function, ordinal: usize) -> Option<Subject> {
        self.accesses.get(&(&function.name, ordinal)).map(|name| Subject::Variable((*name).clone()))
    }

    /// The fact about the result of an instruction.
    fn received(&self, function: &Function, ordinal: usize, inst: &Inst) -> Option<(&'a Subject, &'a Fact)> {
        let of_call = || Some(Subject::Result(direct_callee(self.module, inst)?.name.clone()));
        self.with_fact(inst.result.and_then(|_| self.variable_at(function, ordinal).or_else(of_call)))
    }

    /// The facts about the operands of an instruction, with their positions.
    fn given(&self, function: &Function, ordinal: usize, inst: &Inst) -> Vec<(usize, &'a Subject, &'a Fact)> {
        let subject = |position| match inst.op {
            Op::Store(_) => self.variable_at(function, ordinal).filter(|_| position == 0),
            _ => receiver(self.module, function, inst, position),
        };
        let fact = |position| self.with_fact(subject(position)).map(|(subject, fact)| (position, subject, fact));
        (0..inst.operands.len()).filter_map(fact).collect()
    }

    /// The function with each value that it receives, and that is known to be a constant, replaced by that.
    fn with_constants(&self, old: &Function) -> Function {
        let parameter = |at| (Some(ValueId(at as u32)), self.with_fact(Some(Subject::Parameter(old.name.clone(), at))));
        let results = insts(old).enumerate().map(|(ordinal, inst)| (inst.result, self.received(old, ordinal, inst)));
        let constant = |(value, fact): (Option<ValueId>, Option<(&Subject, &'a Fact)>)| match fact? {
            (_, Fact::Constant(constant)) => Some((value?, constant)),
            _ => None,
        };
        let known: BTreeMap<_, _> =
            (0..old.param_attrs.len()).map(parameter).chain(results).filter_map(constant).collect();
        let mut function = old.clone();
        if !known.is_empty() {
            replace_uses(&mut function, |value| known.get(&value).map(|constant| (*constant).clone()));
        }
        function
    }

    fn initializer(&self, subject: &Subject) -> Option<&'a Operand> {
        let Subject::Variable(name) = subject else { return None };
        self.module.global(name)?.init.as_ref()
    }

    /// Whether the fact names this very constant, so that there is nothing to prove.
    fn is_evident(&self, value: &Operand, subject: &Subject, fact: &Fact) -> bool {
        match fact {
            Fact::Constant(constant) => value == constant,
            Fact::InitializerOr(other) => value == other || Some(value) == self.initializer(subject),
            Fact::Attributes(_) => false,
        }
    }

    /// The facts that a function's goal has to show.
    fn owed_by(&self, old: &Function) -> BTreeSet<Subject> {
        let mut owed = BTreeSet::new();
        for (ordinal, inst) in insts(&self.with_constants(old)).enumerate() {
            let mut given = self.given(old, ordinal, inst);
            given.retain(|(position, subject, fact)| !self.is_evident(&inst.operands[*position], subject, fact));
            owed.extend(given.into_iter().map(|(_, subject, _)| subject.clone()));
        }
        owed
    }

    fn copy(&self, old: &Function, copy: Copy) -> Function {
        let mut function = self.with_constants(old);
        for (at, attrs) in function.param_attrs.iter_mut().enumerate() {
            match self.facts.get(&Subject::Parameter(old.name.clone(), at)) {
                Some(Fact::Constant(constant)) => forget_parameter(&mut function.attrs, attrs, constant),
                Some(Fact::Attributes(added)) => add_attributes(attrs, added),
                Some(Fact::InitializerOr(_)) | None => {}
            }
        }
        if copy != Copy::Final {
            function.attrs.0.retain(|attr| attr.kind() != Some(Attribute::WillReturn));
        } else if let Some(Fact::Attributes(added)) = self.facts.get(&Subject::Result(old.name.clone())) {
            add_attributes(&mut function.ret_attrs, added);
        }
        rewrite(&function, |builder, ordinal, mut inst| {
            let given = self.given(old, ordinal, &inst);
            for (position, subject, fact) in given.iter().filter(|_| copy != Copy::Final) {
                self.show(builder, inst.operands[*position].clone(), subject, fact, copy);
            }
            for (position, _, fact) in given.iter().filter(|_| copy != Copy::Shown) {
                if let Fact::Constant(constant) = fact {
                    inst.operands[*position] = constant.clone();
                    if let (Op::Call(call) | Op::Invoke(call), Copy::Final) = (&mut inst.op, copy) {
                        forget_parameter(&mut call.attrs, &mut call.arg_attrs[*position], constant);
                    }
                }
            }
            match (self.with_fact(self.variable_at(old, ordinal)), self.received(old, ordinal, &inst)) {
                (Some((subject, fact)), _) => self.access(builder, inst, subject, fact, copy),
                (None, received) => {
                    if let (Op::Call(call) | Op::Invoke(call), Some((_, Fact::Attributes(added)))) =
                        (&mut inst.op, received)
                        && copy != Copy::Final
                    {
                        add_attributes(&mut call.ret_attrs, added);
                    }
                    builder.push(inst);
                }
            }
        })
    }

    fn show(&self, builder: &mut Builder, value: Operand, subject: &Subject, fact: &Fact, copy: Copy) {
        if self.is_evident(&value, subject, fact) {
            return;
        }
        let mut call = call_like(&self.observer, Value::Global(self.observer.name.clone()), 1);
        let shown = match (fact, self.initializer(subject)) {
            _ if copy == Copy::Shown => value,
            (Fact::Constant(constant), _) => constant.clone(),
            (Fact::InitializerOr(other), init) => {
                let flag = is_other(builder, value, other);
                builder.select(flag, other.clone(), init.unwrap_or(other).clone())
            }
            (Fact::Attributes(attrs), _) => {
                call.arg_attrs[0] = attrs.clone();
                value
            }
        };
        builder.emit(Op::Call(Box::new(call)), &Type::Void, vec![shown]);
    }

    /// Adds what stands for a load or a store of a variable with a fact.
    fn access(&self, builder: &mut Builder, mut inst: Inst, subject: &Subject, fact: &Fact, copy: Copy) {
        let (Subject::Variable(name), Fact::InitializerOr(other), Some(init)) =
            (subject, fact, self.initializer(subject))
        else {
            // The result of a load has been replaced, so in the end nothing reads the variable.
            return (copy != Copy::Final).then_some(inst).into_iter().for_each(|inst| builder.push(inst));
        };
        let is_load = inst.result.is_some();
        if copy == Copy::Final {
            inst.metadata.clear();
            let pointer = self.module.global(name).map(address_of);
            if is_load {
                (inst.op, inst.ty, inst.operands) = (Op::Load(PLAIN), Type::Int(1), pointer.into_iter().collect());
            } else {
                let flag = is_other(builder, inst.operands[0].clone(), other);
                (inst.op, inst.operands) = (Op::Store(PLAIN), [flag].into_iter().chain(pointer).collect());
            }
        }
        if !is_load {
            return builder.push(inst);
        }
        builder.wrap(inst, |builder, loaded| {
            let flag = if copy == Copy::Final { loaded } else { is_other(builder, loaded, other) };
            builder.select(flag, other.clone(), init.clone());
        });
    }
}
