//! A client of a module, as IR: a sequence of calls from the program's start.
//!
//! The same client is linked with each side. It uses only what the source exports, so a run of it in the reference
//! interpreter is a run of a whole program.

use llrefine_ir::edit::{Builder, add_function, index_symbols, integer, zero};
use llrefine_ir::{
    Attr, Attribute, Attrs, Function, FunctionType, Global, Linkage, Module, Name, Operand, Type, Value, global_name,
};
use llrefine_kernel::module::{
    CONSTRUCTORS, constructors, emit_call, emit_load, emit_store, new_variable, straight_line,
};
use llrefine_num::Bits;

/// Every name that a client adds starts so.
pub const PREFIX: &str = "llrefine.client";

/// The functions and variables are the source's.
#[derive(Clone, Default)]
pub struct Client<'a> {
    pub calls: Vec<&'a Function>,
    /// A function that the module declares, and what the client's definition of it does.
    pub hook: Option<(&'a Function, Reaction<'a>)>,
    pub ending: Ending<'a>,
}

#[derive(Clone, Copy)]
pub enum Reaction<'a> {
    /// The first time, it calls this function of the module and publishes the result.
    CallsBack(&'a Function),
    /// It writes through each pointer that it is given.
    Writes,
}

#[derive(Clone, Copy, Default)]
pub enum Ending<'a> {
    /// The client returns the last result.
    #[default]
    Returns,
    /// It calls the last result, as it would call this function.
    CallsResult(&'a Function),
    WritesResult,
    Reads(&'a Global),
}

fn pointer(suffix: &str) -> Operand {
    Operand { ty: Type::Ptr(0), value: Value::Global(own(suffix)) }
}

fn own(suffix: &str) -> Name {
    format!("{PREFIX}.{suffix}").into()
}

fn procedure(suffix: &str) -> Function {
    let signature = FunctionType { ret: Type::Void, params: Vec::new(), variadic: false };
    Function { linkage: Linkage::Internal, ..Function::declaration(own(suffix), signature.into()) }
}

fn call(builder: &mut Builder, callee: &Function, arguments: Vec<Operand>) -> Option<Operand> {
    emit_call(builder, callee, Value::Global(callee.name.clone()), arguments)
}

fn write_through(builder: &mut Builder, pointer: Operand) {
    emit_store(builder, integer(&Type::Int(8), &Bits::new(8, 1)), pointer);
}

impl<'a> Client<'a> {
    pub fn calling(calls: &[&'a Function]) -> Client<'a> {
        Client { calls: calls.to_vec(), ..Client::default() }
    }

    fn callback(&self) -> Option<&'a Function> {
        match self.hook? {
            (_, Reaction::CallsBack(function)) => Some(function),
            (_, Reaction::Writes) => None,
        }
    }

    /// The functions whose arguments are the client's, in order.
    fn callees(&self) -> Vec<&'a Function> {
        let last = if let Ending::CallsResult(like) = self.ending { Some(like) } else { None };
        self.callback().into_iter().chain(self.calls.iter().copied()).chain(last).collect()
    }

    /// The names of the arguments of the call at this position of [`Client::callees`].
    fn argument_names(at: usize, callee: &Function) -> impl Iterator<Item = String> {
        callee.values[..callee.param_attrs.len()].iter().map(move |value| format!("call{}.{}", at + 1, value.name))
    }

    fn head(&self) -> Function {
        let params = self.callees().iter().flat_map(|callee| callee.signature.params.clone()).collect();
        let ret = match self.ending {
            Ending::Returns => self.calls.last().map_or(Type::Void, |last| last.signature.ret.clone()),
            Ending::CallsResult(like) => like.signature.ret.clone(),
            Ending::WritesResult => Type::Void,
            Ending::Reads(global) => global.ty.clone(),
        };
        let mut head = Function::declaration(PREFIX.into(), FunctionType { ret, params, variadic: false }.into());
        head.param_attrs.fill(Attrs(vec![Attr::Flag(Attribute::NoUndef)]));
        let names = self.callees().into_iter().enumerate().flat_map(|(at, callee)| Client::argument_names(at, callee));
        head.values.iter_mut().zip(names).for_each(|(value, name)| value.name = name.into());
        head
    }

    /// One side with the client linked in, as the function [`PREFIX`]. That runs the side's constructors first.
    pub fn link(&self, side: &Module) -> Option<Module> {
        let first: Vec<&Function> =
            constructors(side)?.iter().map(|it| side.function(it.function)).collect::<Option<_>>()?;
        let mut module = side.clone();
        module.globals.retain(|global| *global.name != *CONSTRUCTORS);
        if side.global(CONSTRUCTORS).is_some() || matches!(self.ending, Ending::Reads(_)) {
            // The interpreter starts an internal variable from its initializer, and lets a client have set any other.
            let defined = module.globals.iter_mut().filter(|global| global.init.is_some() && !global.constant);
            defined.filter(|it| it.linkage != Linkage::Appending).for_each(|global| global.linkage = Linkage::Internal);
        }
        let hook = match self.hook {
            Some((declared, reaction)) => Client::define(side.function(&declared.name)?, reaction, &mut module.globals),
            None => Vec::new(),
        };
        index_symbols(&mut module);
        let main = straight_line(self.head(), |builder, arguments| {
            first.iter().for_each(|constructor| _ = call(builder, constructor, Vec::new()));
            self.run(builder, arguments)
        });
        hook.into_iter().chain([main]).for_each(|function| add_function(&mut module, function));
        Some(module)
    }

    fn run(&self, builder: &mut Builder, arguments: Vec<Operand>) -> Option<Operand> {
        let mut arguments = arguments.into_iter();
        let mut take = |callee: &Function| arguments.by_ref().take(callee.param_attrs.len()).collect::<Vec<_>>();
        if let Some(callback) = self.callback() {
            (0..)
                .zip(take(callback))
                .for_each(|(at, value)| emit_store(builder, value, pointer(&format!("argument.{at}"))));
            emit_store(builder, pointer("callback"), pointer("next"));
        }
        let last = self.calls.iter().fold(None, |_, callee| call(builder, callee, take(callee)));
        match self.ending {
            Ending::Returns => last,
            Ending::CallsResult(like) => emit_call(builder, like, last?.value, take(like)),
            Ending::WritesResult => {
                write_through(builder, last?);
                None
            }
            Ending::Reads(global) => {
                let address =
                    Operand { ty: Type::Ptr(global.address_space), value: Value::Global(global.name.clone()) };
                Some(emit_load(builder, &global.ty, address))
            }
        }
    }

    /// The definition of a hook, and the functions that it needs. It keeps the attributes of the declaration, so a run in
    /// which it breaks one has undefined behaviour in the source too.
    fn define(declared: &Function, reaction: Reaction, variables: &mut Vec<Global>) -> Vec<Function> {
        let result = (declared.signature.ret != Type::Void).then(|| zero(&declared.signature.ret));
        let head = Function { linkage: Linkage::External, ..declared.clone() };
        let Reaction::CallsBack(function) = reaction else {
            return vec![straight_line(head, |builder, parameters| {
                parameters
                    .into_iter()
                    .filter(|it| matches!(it.ty, Type::Ptr(_)))
                    .for_each(|it| write_through(builder, it));
                result
            })];
        };
        let arguments = || (0..).map(|at| format!("argument.{at}")).zip(&function.signature.params);
        variables.extend(arguments().map(|(name, ty)| new_variable(own(&name), ty.clone(), Some(zero(ty)))));
        variables.push(new_variable(own("next"), Type::Ptr(0), Some(pointer("rest"))));
        if function.signature.ret != Type::Void {
            variables.push(new_variable(own("result"), function.signature.ret.clone(), None));
        }
        let callback = straight_line(procedure("callback"), |builder, _| {
            emit_store(builder, pointer("rest"), pointer("next"));
            let arguments = arguments().map(|(name, ty)| emit_load(builder, ty, pointer(&name))).collect();
            call(builder, function, arguments).into_iter().for_each(|it| emit_store(builder, it, pointer("result")));
            None
        });
        let hook = straight_line(head, |builder, _| {
            let next = emit_load(builder, &Type::Ptr(0), pointer("next"));
            emit_call(builder, &callback, next.value, Vec::new());
            result
        });
        vec![hook, callback, straight_line(procedure("rest"), |_, _| None)]
    }

    /// As in `calls @set(%call1.x), then @get()`.
    pub fn describe(&self) -> String {
        let with_arguments = |at: usize, name: &str, callee: &Function| {
            let arguments: Vec<_> = Client::argument_names(at, callee).map(|name| format!("%{name}")).collect();
            format!("calls {name}({})", arguments.join(", "))
        };
        let named = |(at, callee): (usize, &Function)| with_arguments(at, &global_name(&callee.name), callee);
        let first = usize::from(self.callback().is_some());
        let mut steps: Vec<String> = (first..).zip(self.calls.iter().copied()).map(named).collect();
        steps.extend(match self.ending {
            Ending::Returns => None,
            Ending::CallsResult(like) => Some(with_arguments(first + self.calls.len(), "the result with ", like)),
            Ending::WritesResult => Some("writes through the result".into()),
            Ending::Reads(global) => Some(format!("reads {}", global_name(&global.name))),
        });
        let hook = self.hook.map_or(String::new(), |(hook, reaction)| match reaction {
            Reaction::CallsBack(function) => {
                format!(", and its {} {} once", global_name(&hook.name), named((0, function)))
            }
            Reaction::Writes => format!(", and its {} writes through its arguments", global_name(&hook.name)),
        });
        format!("from the program's start, a client {}{hook}", steps.join(", then "))
    }
}
