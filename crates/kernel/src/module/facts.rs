//! Facts about the values that pass between functions: arguments, results, and what variables hold.
//!
//! Each function gets one goal, between two copies of itself. Both take every fact for granted where they receive a value.
//! Just before giving a value, the first shows it to an observer, and the second shows what the fact makes of it.
//!
//! If all the goals hold, so do all the facts, by induction on the length of a run: up to the first value that breaks a
//! fact, a function runs as its first copy does. The observer need not return, so no later undefined behaviour, which
//! might rest on the broken fact, can excuse a difference in what it is shown.
//!
//! A value need not be shown if it is [proved locally](super::locally) to be as the fact says, and most are. So few
//! functions have such a goal, and one that fails costs few facts.

use super::code::{PLAIN, address_of, call_like};
use super::constants::{is_constant, is_same_constant};
use super::locally::{Asker, Locality, describes_value};
use super::signatures::{abi_of, is_passed_plainly, receiver};
use super::uses::{UseKind, Uses, direct_callee, is_ordinary};
use super::{Modules, Prove, Refusal, Subject, require};
use llrefine_ir::edit::{Builder, add_function, insts, insts_mut, replace_uses, rewrite};
use llrefine_ir::parse::validate;
use llrefine_ir::{
    Access, Attr, Attribute, Attrs, BlockId, Class, Flags, Function, FunctionType, Inst, IntPredicate, MemoryEffects,
    Module, Name, Op, Operand, Type, Value, ValueId,
};
use llrefine_sem::{Side, has_exact_body, lane_types};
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

/// The room for a result is passed like any pointer, but no constant takes its place.
fn is_passed_unchanged(uses: &Uses, function: &Function, at: usize, fact: &Fact) -> bool {
    let is_result = function.param_attrs.get(at).is_some_and(|attrs| attrs.has(Attribute::StructRet));
    let is_copied = |attrs: &Attrs| {
        abi_of(attrs).0.iter().any(|attr| matches!(attr, Attr::Type(kind, _) if *kind != Attribute::StructRet))
    };
    let mut at_calls = uses.of(&function.name).iter().filter_map(|found| found.inst.call()?.arg_attrs.get(at));
    is_passed_plainly(uses, function, at)
        || is_result && matches!(fact, Fact::Attributes(_)) && !at_calls.any(is_copied)
}

/// `noundef` turns into undefined behaviour the poison that any other attribute of the value makes. So it is a fact only
/// together with those.
fn covers(fact: &Fact, others: &Attrs) -> bool {
    let Fact::Attributes(claimed) = fact else { return true };
    !claimed.has(Attribute::NoUndef) || others.0.iter().all(|attr| !may_make_poison(attr) || claimed.0.contains(attr))
}

fn may_make_poison(attr: &Attr) -> bool {
    is_provable_attribute(attr) && attr.kind() != Some(Attribute::NoUndef)
}

/// Has a call take for granted what its callee's result is known to be. What the call itself says of that result stays in
/// the end, so it may neither give way to a weaker fact, nor have the poison that it makes taken for undefined behaviour.
fn assume_of_result(inst: &mut Inst, callee: &Function, known: &Attrs) {
    let has_metadata = inst.metadata.iter().any(|(kind, _)| kind.class() != Class::Ignored);
    let (Op::Call(call) | Op::Invoke(call)) = &mut inst.op else { return };
    let may_be_poison = has_metadata
        || call.flags != Flags::default()
        || callee.param_attrs.iter().chain(&call.arg_attrs).any(|attrs| attrs.has(Attribute::Returned));
    let is_new = |attr: &&Attr| attr.kind().is_some_and(|kind| !call.ret_attrs.has(kind));
    let assumed = known.0.iter().filter(is_new).filter(|attr| may_make_poison(attr) || !may_be_poison);
    let assumed: Vec<Attr> = assumed.cloned().collect();
    call.ret_attrs.0.extend(assumed);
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
        Subject::Parameter(name, at) => uses.closed_function(name).is_some_and(|function| {
            let at_calls = uses.of(name).iter().filter_map(|found| found.inst.call()?.arg_attrs.get(*at));
            is_passed_unchanged(uses, function, *at, fact)
                && fits(&function.signature.params[*at])
                && at_calls.chain([&function.param_attrs[*at]]).all(|attrs| covers(fact, attrs))
        }),
        Subject::Result(name) => uses.module.function(name).is_some_and(|function| {
            let at_calls = uses.of(name).iter().filter_map(|found| Some(&found.inst.call()?.ret_attrs));
            // A call's `nnan` or `ninf` makes poison of what the callee returns, which `noundef` would make undefined.
            let makes_poison = |inst: &Inst| inst.op.flags().has(Flags::NNAN) || inst.op.flags().has(Flags::NINF);
            let may_become_poison = matches!(function.signature.ret.scalar(), Type::Float(_))
                && (uses.may_be_called_indirectly(name) || uses.of(name).iter().any(|found| makes_poison(found.inst)));
            let says_defined = matches!(fact, Fact::Attributes(attrs) if attrs.has(Attribute::NoUndef));
            has_exact_body(function)
                && !(says_defined && may_become_poison)
                && is_ordinary(function)
                && fits(&function.signature.ret)
                && at_calls.chain([&function.ret_attrs]).all(|attrs| covers(fact, attrs))
        }),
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

/// The values that a function's goal has to show: by the ordinal of the instruction and the position of the operand.
type Owed<'a> = BTreeMap<(usize, usize), &'a Subject>;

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
        for function in &self.source.functions {
            let relevant = copier.relevant_to(function);
            if relevant.is_empty() || self.shown.get(&function.name) == Some(&relevant) {
                continue;
            }
            let asker = &mut Asker { prover, readings: &mut self.readings, tried: &mut self.tried };
            let owed = copier.owed_by(function, asker);
            let mut is_proved = || {
                let copies = [Copy::Shown, Copy::Claimed].map(|copy| copier.copy(function, copy, &owed));
                let sides = copies.each_ref().map(|function| Side { module: &observed, function });
                copies.iter().all(|copy| validate(&observed, copy).is_ok())
                    && require(sides, self.mode, prover, &mut self.readings).is_ok()
            };
            if owed.is_empty() || is_proved() {
                self.shown.insert(function.name.clone(), relevant);
            } else {
                failed.extend(owed.into_values().cloned());
            }
        }
        if !failed.is_empty() {
            return Err(Refusal::Facts(failed));
        }
        let functions =
            self.source.functions.iter().map(|function| copier.copy(function, Copy::Final, &Owed::new())).collect();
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
pub(super) fn add_attributes(attrs: &mut Attrs, added: &Attrs) {
    attrs.0.retain(|old| old.kind().is_none_or(|kind| !added.has(kind)));
    attrs.0.extend(added.0.iter().cloned());
}

/// A parameter gives way to a constant. What was accessed through it is then no longer argument memory, and what was
/// promised of those accesses no longer holds.
fn forget_parameter(own: &mut Attrs, parameter: &mut Attrs, constant: &Operand) {
    if !lane_types(&constant.ty).iter().any(|ty| matches!(ty, Type::Ptr(_))) {
        return;
    }
    let abi = abi_of(parameter);
    parameter.0.retain(|attr| describes_value(attr) || abi.0.contains(attr));
    for attr in &mut own.0 {
        if let Attr::Memory(MemoryEffects { argmem, other, .. }) = attr {
            *other = Access { read: other.read || argmem.read, write: other.write || argmem.write };
        }
    }
}

/// What a call says of the value of an argument. That applies before the callee gets it, and so before it is shown.
fn said_at_call(inst: &Inst, position: usize) -> Attrs {
    let attrs = inst.call().and_then(|call| call.arg_attrs.get(position));
    Attrs(attrs.into_iter().flat_map(|attrs| &attrs.0).filter(|attr| describes_value(attr)).cloned().collect())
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

    fn owed_by(&self, old: &Function, asker: &mut Asker) -> Owed<'a> {
        let function = self.assuming(old, true);
        let (locality, mut owed) = (Locality::new(self.module, &function), Owed::new());
        let blocks = (0..).map(BlockId).zip(&function.blocks);
        let placed = blocks.flat_map(|(id, block)| block.insts.iter().map(move |inst| (id, inst)));
        for (ordinal, (block, inst)) in placed.enumerate() {
            for (position, subject, fact) in self.given(old, ordinal, inst) {
                let value = &inst.operands[position];
                let is_shown = match fact {
                    Fact::Constant(constant) => value == constant,
                    Fact::InitializerOr(other) => value == other || Some(value) == self.initializer(subject),
                    Fact::Attributes(claimed) => {
                        locality.proves(block, value, [&said_at_call(inst, position), claimed], asker)
                    }
                };
                owed.extend((!is_shown).then_some(((ordinal, position), subject)));
            }
        }
        owed
    }

    /// The function with the facts about its parameters, and `of_results` too. Each instruction keeps its ordinal.
    fn assuming(&self, old: &Function, of_results: bool) -> Function {
        let mut function = self.with_constants(old);
        for (at, attrs) in function.param_attrs.iter_mut().enumerate() {
            match self.facts.get(&Subject::Parameter(old.name.clone(), at)) {
                Some(Fact::Constant(constant)) => forget_parameter(&mut function.attrs, attrs, constant),
                Some(Fact::Attributes(added)) => add_attributes(attrs, added),
                Some(Fact::InitializerOr(_)) | None => {}
            }
        }
        for (ordinal, inst) in insts_mut(&mut function).enumerate().filter(|_| of_results) {
            let Some(callee) = direct_callee(self.module, inst) else { continue };
            if let Some((_, Fact::Attributes(known))) = self.received(old, ordinal, inst) {
                assume_of_result(inst, callee, known);
            }
        }
        function
    }

    /// The facts that the copies of a function depend on.
    fn relevant_to(&self, old: &Function) -> Facts {
        let parameter = |at| self.with_fact(Some(Subject::Parameter(old.name.clone(), at)));
        let mut relevant: Vec<_> = (0..old.param_attrs.len()).filter_map(parameter).collect();
        for (ordinal, inst) in insts(old).enumerate() {
            relevant.extend(self.received(old, ordinal, inst));
            relevant.extend(self.given(old, ordinal, inst).into_iter().map(|(_, subject, fact)| (subject, fact)));
        }
        relevant.into_iter().map(|(subject, fact)| (subject.clone(), fact.clone())).collect()
    }

    fn copy(&self, old: &Function, copy: Copy, owed: &Owed) -> Function {
        let mut function = self.assuming(old, copy != Copy::Final);
        if copy != Copy::Final {
            function.attrs.0.retain(|attr| attr.kind() != Some(Attribute::WillReturn));
        } else if let Some(Fact::Attributes(added)) = self.facts.get(&Subject::Result(old.name.clone())) {
            add_attributes(&mut function.ret_attrs, added);
        }
        rewrite(&function, |builder, ordinal, mut inst| {
            let given = self.given(old, ordinal, &inst);
            for (position, subject, fact) in
                given.iter().filter(|(position, ..)| owed.contains_key(&(ordinal, *position)))
            {
                self.show(builder, (&inst, *position), subject, fact, copy);
            }
            for (position, _, fact) in given.iter().filter(|_| copy != Copy::Shown) {
                if let Fact::Constant(constant) = fact {
                    inst.operands[*position] = constant.clone();
                    if let (Op::Call(call) | Op::Invoke(call), Copy::Final) = (&mut inst.op, copy) {
                        forget_parameter(&mut call.attrs, &mut call.arg_attrs[*position], constant);
                    }
                }
            }
            match self.with_fact(self.variable_at(old, ordinal)) {
                Some((subject, fact)) => self.access(builder, inst, subject, fact, copy),
                None => builder.push(inst),
            }
        })
    }

    fn show(
        &self,
        builder: &mut Builder,
        (inst, position): (&Inst, usize),
        subject: &Subject,
        fact: &Fact,
        copy: Copy,
    ) {
        let value = inst.operands[position].clone();
        let mut call = call_like(&self.observer, Value::Global(self.observer.name.clone()), 1);
        call.arg_attrs[0] = said_at_call(inst, position);
        let shown = match (fact, self.initializer(subject)) {
            _ if copy == Copy::Shown => value,
            (Fact::Constant(constant), _) => constant.clone(),
            (Fact::InitializerOr(other), init) => {
                let flag = is_other(builder, value, other);
                builder.select(flag, other.clone(), init.unwrap_or(other).clone())
            }
            (Fact::Attributes(attrs), _) => {
                add_attributes(&mut call.arg_attrs[0], attrs);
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
