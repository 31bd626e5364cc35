//! Constructors that are run ahead of time.

use super::code::{address_of, emit_call, emit_store, straight_line};
use super::constants::{is_constant, leaves};
use super::symbols::is_exact;
use super::uses::reached_from;
use super::{Modules, Prove, Refusal, require};
use llrefine_ir::edit::add_function;
use llrefine_ir::parse::validate;
use llrefine_ir::{Flags, Function, FunctionType, Global, Module, Name, Op, Operand, Symbol, Type, Value};
use llrefine_sem::Side;
use std::collections::BTreeMap;

pub const CONSTRUCTORS: &str = "llvm.global_ctors";

/// A larger variable is taken to start with any contents, and cannot be given new ones.
const MOST_PARTS: usize = 2048;

/// An entry of `@llvm.global_ctors`.
#[derive(Clone, Debug, PartialEq)]
pub struct Constructor<'a> {
    pub priority: u64,
    pub function: &'a Name,
    /// If there is one, the constructor runs only if the linker keeps this.
    pub data: Option<&'a Operand>,
    entry: &'a Operand,
}

/// In the order of priority, and then of the list. `None` if the list is not of the usual form.
pub fn constructors(module: &Module) -> Option<Vec<Constructor<'_>>> {
    let entries: &[Operand] = match module.global(CONSTRUCTORS).and_then(|list| list.init.as_ref()).map(|it| &it.value)
    {
        None | Some(Value::Zero) => &[],
        Some(Value::Aggregate(entries)) => entries,
        Some(_) => return None,
    };
    let is_null = |entry: &Operand| match &entry.value {
        Value::Aggregate(fields) => fields.get(1).is_some_and(|function| function.value == Value::Zero),
        other => *other == Value::Zero,
    };
    // LLVM's back ends stop at a null entry, of which LangRef says nothing. So one may stand only at the end.
    let count = entries.iter().rposition(|entry| !is_null(entry)).map_or(0, |last| last + 1);
    let mut found = Vec::new();
    for entry in &entries[..count] {
        let Value::Aggregate(fields) = &entry.value else { return None };
        let data = fields.get(2).filter(|data| data.value != Value::Zero);
        match (&fields.first()?.value, &fields.get(1)?.value) {
            (Value::Bits(priority), Value::Global(function)) => {
                found.push(Constructor { priority: *priority, function, data, entry })
            }
            _ => return None,
        }
    }
    found.sort_by_key(|constructor| constructor.priority);
    Some(found)
}

/// The parts of a variable, each with its offset.
type Contents<'a> = (&'a Global, Vec<(u64, Operand)>);

fn takes_nothing() -> FunctionType {
    FunctionType { ret: Type::Void, params: Vec::new(), variadic: false }
}

/// A function that fills variables, and then calls functions.
fn start(name: &str, variables: Vec<Contents>, called: &[&Function]) -> Function {
    straight_line(Function::declaration(name.into(), takes_nothing().into()), |builder, _| {
        for (global, parts) in variables {
            for (offset, part) in parts {
                let (base, offset) = (address_of(global), Operand { ty: Type::Int(64), value: Value::Bits(offset) });
                let op = Op::GetElementPtr { source: Type::Int(8), flags: Flags::default(), in_range: None };
                let pointer = builder.emit(op, &base.ty.clone(), vec![base, offset]);
                emit_store(builder, part, pointer);
            }
        }
        called.iter().for_each(|it| _ = emit_call(builder, it, Value::Global(it.name.clone()), Vec::new()));
        None
    })
}

impl Modules {
    /// The goal is that storing the new initializers refines storing the old ones and running the constructors.
    pub(super) fn construct(
        &mut self,
        count: usize,
        values: &BTreeMap<Name, Operand>,
        prover: &mut dyn Prove,
    ) -> Result<bool, Refusal> {
        let (module, refuse) = (&self.source, |why: &str| Refusal::of(&CONSTRUCTORS.into(), why));
        let all = constructors(module).ok_or_else(|| refuse("the list is not of the usual form"))?;
        let (run, left) = all.split_at_checked(count).ok_or_else(|| refuse("the list is too short"))?;
        let function = |constructor: &Constructor| {
            module
                .function(constructor.function)
                .filter(|it| *it.signature == takes_nothing() && constructor.data.is_none())
        };
        let called: Vec<&Function> =
            run.iter().map(function).collect::<Option<_>>().ok_or_else(|| refuse("a constructor may not run"))?;
        let reached = reached_from(module, called.iter().map(|function| &function.name));
        let (mut before, mut after): (Vec<Contents>, Vec<Contents>) = Default::default();
        for global in module.globals.iter().filter(|it| reached.contains(&it.name) || values.contains_key(&it.name)) {
            let is_known = is_exact(global) && !global.constant && !global.thread_local;
            let parts = |value: &Operand| leaves(&module.layout, value, MOST_PARTS).filter(|_| value.ty == global.ty);
            let is_initializer = |(_, part): &(u64, Operand)| part.value == Value::Undef || is_constant(module, part);
            let old = global.init.as_ref().filter(|_| is_known).and_then(parts);
            let new =
                values.get(&global.name).map_or(old.clone(), |it| parts(it).filter(|it| it.iter().all(is_initializer)));
            match old.zip(new) {
                Some((old, new)) => {
                    before.push((global, old));
                    after.push((global, new));
                }
                None if values.contains_key(&global.name) => {
                    return Err(refuse("a variable cannot get a new initializer"));
                }
                None => {}
            }
        }
        let starts = [start("llrefine.start.source", before, &called), start("llrefine.start.target", after, &[])];
        let mut started = module.clone();
        for start in &starts {
            if started.symbols.contains_key(&start.name) || validate(module, start).is_err() {
                return Err(refuse("the start of the program cannot be stated"));
            }
            add_function(&mut started, start.clone());
        }
        let sides = starts.each_ref().map(|function| Side { module: &started, function });
        require(sides, self.mode, prover, &mut self.readings).map_err(|why| refuse(&why))?;
        self.readings.insert("a module's constructors run before any other code uses its symbols".into());
        let left: Vec<Operand> = left.iter().map(|constructor| constructor.entry.clone()).collect();
        self.keep_constructors(left);
        for global in &mut self.source.globals {
            global.init = values.get(&global.name).cloned().or(global.init.take());
        }
        Ok(true)
    }

    fn keep_constructors(&mut self, entries: Vec<Operand>) {
        let Some(Symbol::Global(at)) = self.source.symbols.get(CONSTRUCTORS) else { return };
        let list = &mut self.source.globals[*at];
        if let Type::Array { len, .. } = &mut list.ty {
            *len = entries.len() as u64;
        }
        list.init = Some(Operand { ty: list.ty.clone(), value: Value::Aggregate(entries.into()) });
    }
}
