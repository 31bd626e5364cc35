//! Arguments and results that nothing uses.

use super::uses::{Uses, direct_callee, is_ordinary};
use super::{Refusal, Subject};
use llrefine_ir::edit::{each_part, insts, local, replace_uses, rewrite};
use llrefine_ir::{
    Attr, Attribute, Attrs, Class, Flags, Function, FunctionType, Inst, Intrinsic, MetadataKind, Module, Name, Op,
    Operand, Type, Value, ValueId,
};
use llrefine_sem::has_exact_body;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disposal {
    /// Poison takes its place.
    Poison,
    /// The function's type loses it.
    Remove,
}

pub type Disposals = BTreeMap<Subject, Disposal>;

/// The attributes that say how a value is passed.
pub(super) fn abi_of(attrs: &Attrs) -> Attrs {
    let is_abi = |attr: &&Attr| match attr {
        Attr::Type(..) => true,
        Attr::Int(Attribute::Align, _) => attrs.has(Attribute::ByVal),
        _ => matches!(attr.class(), Class::MustMatch | Class::Unlisted),
    };
    Attrs(attrs.0.iter().filter(is_abi).cloned().collect())
}

/// Whether the callee gets the very value that the caller passes, and the call does nothing else with it.
pub(super) fn is_passed_plainly(uses: &Uses, function: &Function, at: usize) -> bool {
    let is_plain = |attrs: &Attrs| {
        abi_of(attrs).0.iter().all(|attr| matches!(attr, Attr::Flag(kind) if *kind != Attribute::SwiftError))
    };
    let mut at_calls = uses.of(&function.name).iter().filter_map(|found| found.inst.call()?.arg_attrs.get(at));
    function.param_attrs.get(at).is_some_and(is_plain) && at_calls.all(is_plain)
}

fn may_dispose(uses: &Uses, subject: &Subject, disposal: Disposal) -> bool {
    match (subject, disposal) {
        (Subject::Parameter(name, at), Disposal::Poison) => {
            let function = uses.module.function(name).filter(|it| has_exact_body(it) && is_ordinary(it));
            function.is_some_and(|function| is_passed_plainly(uses, function, *at))
        }
        (Subject::Parameter(name, at), Disposal::Remove) => {
            uses.closed_function(name).is_some_and(|function| is_passed_plainly(uses, function, *at))
        }
        (Subject::Variadic(name), Disposal::Remove) => {
            let starts = |inst: &Inst| inst.intrinsic() == Some(Intrinsic::VaStart);
            uses.closed_function(name).is_some_and(|function| !insts(function).any(starts))
        }
        (Subject::Result(name), _) => uses.closed_function(name).is_some_and(|it| it.signature.ret != Type::Void),
        (Subject::Variadic(_), Disposal::Poison) | (Subject::Variable(_), _) => false,
    }
}

/// The parameters of a function and the results of its calls that are among the disposals.
fn disposed_values(module: &Module, function: &Function, disposals: &Disposals) -> BTreeMap<ValueId, Subject> {
    let parameter = |at| (ValueId(at as u32), Subject::Parameter(function.name.clone(), at));
    let result = |inst: &Inst| Some((inst.result?, Subject::Result(direct_callee(module, inst)?.name.clone())));
    let values = (0..function.signature.params.len()).map(parameter).chain(insts(function).filter_map(result));
    values.filter(|(_, subject)| disposals.contains_key(subject)).collect()
}

/// Where an instruction passes the operand at this position to.
pub(super) fn receiver(module: &Module, function: &Function, inst: &Inst, position: usize) -> Option<Subject> {
    match direct_callee(module, inst) {
        Some(callee) if position < callee.signature.params.len() => {
            Some(Subject::Parameter(callee.name.clone(), position))
        }
        Some(callee) if position < inst.operands.len() => Some(Subject::Variadic(callee.name.clone())),
        _ => (inst.op == Op::Ret).then(|| Subject::Result(function.name.clone())),
    }
}

/// Keeps the greatest set of values that can be disposed of, and that are used only to give others of the set.
pub fn retain_unused(module: &Module, disposals: &mut Disposals) {
    if disposals.is_empty() {
        return;
    }
    let uses = Uses::new(module);
    disposals.retain(|subject, disposal| may_dispose(&uses, subject, *disposal));
    let mut flows: BTreeSet<(Subject, Option<Subject>)> = BTreeSet::new();
    for function in &module.functions {
        let values = disposed_values(module, function, disposals);
        for inst in insts(function).filter(|_| !values.is_empty()) {
            for (position, operand) in inst.uses().enumerate() {
                each_part(&mut operand.clone(), &mut |part| {
                    if let Value::Local(value) = part.value {
                        let flow = |subject: &Subject| (subject.clone(), receiver(module, function, inst, position));
                        flows.extend(values.get(&value).map(flow));
                    }
                });
            }
        }
    }
    let mut shrank = true;
    while std::mem::take(&mut shrank) {
        for (value, receiver) in &flows {
            if receiver.as_ref().is_none_or(|receiver| !disposals.contains_key(receiver)) {
                shrank |= disposals.remove(value).is_some();
            }
        }
    }
}

pub(super) fn discard(module: &mut Module, disposals: &Disposals) -> Result<bool, Refusal> {
    let mut unused = disposals.clone();
    retain_unused(module, &mut unused);
    if unused.len() < disposals.len() {
        return Err(Refusal::Other("an argument or a result that was to be discarded is used".into()));
    } else if disposals.is_empty() {
        return Ok(false);
    }
    module.functions = module.functions.iter().map(|function| without(module, function, disposals)).collect();
    Ok(true)
}

fn poison(ty: &Type) -> Operand {
    Operand { ty: ty.clone(), value: Value::Poison }
}

fn holds_of_unused_poison(attr: &Attr) -> bool {
    use Attribute::{Align, Captures, NoAlias, NoFpClass, NoFree, NonNull, Range, ReadNone, ReadOnly, WriteOnly};
    let makes_poison = matches!(attr.kind(), Some(Align | NoFpClass | NonNull | Range));
    makes_poison || matches!(attr.kind(), Some(Captures | NoAlias | NoFree | ReadNone | ReadOnly | WriteOnly))
}

/// What becomes of the values that pass into and out of one function.
struct Reshaping {
    parameters: Vec<Option<Disposal>>,
    variadic: Option<Disposal>,
    result: Option<Disposal>,
}

impl Reshaping {
    fn of(function: &Function, disposals: &Disposals) -> Option<Reshaping> {
        let (name, of) = (|| Name::clone(&function.name), |subject| disposals.get(&subject).copied());
        let parameters: Vec<_> = (0..function.param_attrs.len()).map(|at| of(Subject::Parameter(name(), at))).collect();
        let (variadic, result) = (of(Subject::Variadic(name())), of(Subject::Result(name())));
        let changes = parameters.iter().chain([&variadic, &result]).any(Option::is_some);
        changes.then_some(Reshaping { parameters, variadic, result })
    }

    fn of_argument(&self, at: usize) -> Option<Disposal> {
        self.parameters.get(at).copied().unwrap_or(self.variadic)
    }

    fn retain<T>(&self, arguments: &mut Vec<T>) {
        let mut positions = 0..;
        arguments.retain(|_| positions.next().and_then(|at| self.of_argument(at)) != Some(Disposal::Remove));
    }

    fn signature(&self, old: &FunctionType) -> Arc<FunctionType> {
        let ret = if self.result == Some(Disposal::Remove) { Type::Void } else { old.ret.clone() };
        let mut new =
            FunctionType { ret, params: old.params.clone(), variadic: old.variadic && self.variadic.is_none() };
        self.retain(&mut new.params);
        Arc::new(new)
    }

    /// Takes away the promises that a discarded value would break, or that name a parameter by its position.
    fn attributes(&self, own: &mut Attrs, result: &mut Attrs, parameters: &mut Vec<Attrs>) {
        use Attribute::{AllocAlign, AllocKind, AllocSize, NoCreateUndefOrPoison, Returned};
        own.0.retain(|attr| !matches!(attr.kind(), Some(AllocKind | AllocSize | NoCreateUndefOrPoison)));
        for (at, attrs) in parameters.iter_mut().enumerate() {
            if self.of_argument(at).is_some() {
                let abi = abi_of(attrs);
                attrs.0.retain(|attr| abi.0.contains(attr) || holds_of_unused_poison(attr));
            } else if self.result.is_some() {
                attrs.0.retain(|attr| !matches!(attr.kind(), Some(Returned | AllocAlign)));
            }
        }
        self.retain(parameters);
        match self.result {
            Some(Disposal::Poison) => *result = abi_of(result),
            Some(Disposal::Remove) => result.0.clear(),
            None => {}
        }
    }

    fn call(&self, inst: &mut Inst) {
        use MetadataKind::{Align, Dereferenceable, DereferenceableOrNull, NoFpClass, NoUndef, NonNull, Range};
        let (Op::Call(call) | Op::Invoke(call)) = &mut inst.op else { return };
        call.signature = self.signature(&call.signature);
        self.attributes(&mut call.attrs, &mut call.ret_attrs, &mut call.arg_attrs);
        for (_, argument) in inst.operands.iter_mut().enumerate().filter(|(at, _)| self.of_argument(*at).is_some()) {
            *argument = poison(&argument.ty);
        }
        self.retain(&mut inst.operands);
        if self.result.is_some() {
            let of_value = [Align, Dereferenceable, DereferenceableOrNull, NoFpClass, NoUndef, NonNull, Range];
            inst.metadata.retain(|(tag, _)| !of_value.iter().any(|kind| tag.is(*kind)));
        }
        if self.result == Some(Disposal::Remove) {
            (inst.result, inst.ty, call.flags) = (None, Type::Void, Flags::default());
        }
    }

    /// The parameters that stay move to the front of `values`, and [`rewrite`] drops the rest.
    fn head(&self, function: &mut Function) {
        let mut kept: Vec<usize> = (0..self.parameters.len()).collect();
        self.retain(&mut kept);
        let old = function.values.clone();
        let position = |value: ValueId| kept.iter().position(|at| *at == value.0 as usize);
        replace_uses(function, |value| Some(local(ValueId(position(value)? as u32), &old[value.0 as usize].ty)));
        kept.iter().enumerate().for_each(|(new, at)| function.values[new] = old[*at].clone());
        function.signature = self.signature(&function.signature);
        self.attributes(&mut function.attrs, &mut function.ret_attrs, &mut function.param_attrs);
    }
}

fn without(module: &Module, old: &Function, disposals: &Disposals) -> Function {
    let (mut function, own) = (old.clone(), Reshaping::of(old, disposals));
    let of_call = |inst: &Inst| Reshaping::of(direct_callee(module, inst)?, disposals);
    if own.is_none() && !insts(old).any(|inst| of_call(inst).is_some()) {
        return function;
    }
    let values = disposed_values(module, old, disposals);
    replace_uses(&mut function, |value| values.contains_key(&value).then(|| poison(&old.values[value.0 as usize].ty)));
    own.iter().for_each(|own| own.head(&mut function));
    rewrite(&function, |builder, _, mut inst| {
        of_call(&inst).into_iter().for_each(|reshaping| reshaping.call(&mut inst));
        match own.as_ref().and_then(|own| own.result).filter(|_| inst.op == Op::Ret) {
            Some(Disposal::Poison) => inst.operands = vec![poison(&old.signature.ret)],
            Some(Disposal::Remove) => inst.operands.clear(),
            None => {}
        }
        builder.push(inst);
    })
}
