//! Calls: what is known of a callee, and following the body of a defined one.

mod behaviour;
mod effects;
mod indirect;
mod intrinsic;
mod opaque;
mod promises;
mod site;
mod varargs;

pub(crate) use behaviour::{Behaviour, Effects, Passed};
pub(crate) use site::Site;

use crate::attr::Rule;
use crate::exec::Guard;
use crate::exec::{Exec, Frame, Guide, Res, Stop};
use crate::memory::ObjectKind;
use crate::memory::Reach;
use crate::value::{Lane, Val};
use llrefine_ir::Intrinsic;
use llrefine_ir::analysis::Nest;
use llrefine_ir::analysis::each_global;
use llrefine_ir::{Attr, Attribute, Attrs, Call, Function, Inst, Module, Name, Type, Value};
use llrefine_ir::{Operand, Symbol};
use llrefine_term::Term;
use std::collections::BTreeSet;
use std::rc::Rc;

/// How deep calls are followed.
const MAX_DEPTH: usize = 8;

/// Whether one function may lead to another: it names it, or an alias, a constant or a function that does.
fn reaches<'a>(module: &'a Module, from: &'a Function, to: &Function) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([&from.name]), vec![&from.name]);
    while let Some(name) = pending.pop() {
        let named: Vec<&Operand> = match module.symbols.get(name) {
            Some(Symbol::Function(index)) => {
                llrefine_ir::edit::insts(&module.functions[*index]).flat_map(Inst::uses).collect()
            }
            Some(Symbol::Global(index)) => module.globals[*index].init.iter().collect(),
            Some(Symbol::Alias(index)) => vec![&module.aliases[*index].target],
            None => Vec::new(),
        };
        for operand in named {
            each_global(&operand.value, &mut |name| pending.extend(seen.insert(name).then_some(name)));
        }
    }
    seen.contains(&to.name)
}

impl<'a> Exec<'a, '_> {
    pub(crate) fn call(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, call: &'a Call) -> Res<Val> {
        let named = if let Value::Global(name) = &call.callee.value { self.module.function(name) } else { None };
        if named.is_none() && !matches!(call.callee.value, Value::Asm(_)) {
            return self.indirect_call(guide, inst, call);
        }
        self.call_function(guide, inst, call, named)
    }

    /// A call to `named`, or to what is not known to be a function of the module.
    pub(crate) fn call_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        inst: &'a Inst,
        call: &'a Call,
        named: Option<&'a Function>,
    ) -> Res<Val> {
        let callee = named.filter(|callee| callee.signature == call.signature).map(|callee| self.refined(callee));
        let intrinsic = callee.and_then(|callee| Intrinsic::of(&callee.name));
        let site =
            Site { inst, call, callee, intrinsic, implied: callee.and_then(|callee| self.implied(inst, call, callee)) };
        if intrinsic == Some(Intrinsic::Debug) && inst.ty == Type::Void {
            return Ok(Val::new());
        }
        if named.is_some() && site.callee.is_none() {
            self.w.doubt(Term::TRUE, "a function is called with a type other than its own");
        }
        if site.callee.is_some_and(|callee| callee.convention != call.convention && !callee.is_declaration()) {
            self.perhaps_undefined_if(Term::TRUE, Rule::WrongConvention, &[]);
        }
        let mut args = Vec::new();
        for (at, operand) in inst.operands.iter().enumerate() {
            let value = self.operand(operand)?;
            args.push(self.apply_attrs(&site.argument_attrs(at), &operand.ty, value)?);
        }
        self.keep_call_site_promises(site, &args, false);
        let mut result = match self.known_function(guide, site, &args)? {
            Some(result) => result,
            None => match site.callee.filter(|callee| !site.has_bundles() && self.follows_into(callee)) {
                Some(callee) => self.inline(guide, site, callee, args.clone())?,
                None => self.unknown_call(guide, site, &args)?,
            },
        };
        if site.has(Attribute::NoReturn) {
            self.undefined_if(Term::TRUE, "a `noreturn` function returns");
        }
        if self.state.guard == Guard::NEVER {
            return Ok(Val::new());
        }
        if let Some(at) = (0..args.len())
            .find(|at| site.argument_attrs(*at).has(Attribute::Returned) && inst.operands[*at].ty == inst.ty)
        {
            result = self.promised_result(&args[at], result);
        }
        let attrs = site.result_attrs();
        for abi in [Attribute::ZeroExt, Attribute::SignExt].into_iter().filter(|abi| attrs.has(*abi)) {
            let is_new = self.contract.0.function(site.name()).is_some_and(|old| !old.ret_attrs.has(abi));
            if is_new && !self.w.precision.machine_leader && self.usage().differs(site.name()) {
                self.perhaps_undefined_if(Term::TRUE, Rule::AtCall(Attr::Flag(abi), site.name().into(), None), &[]);
            }
        }
        let result = self.apply_attrs(&attrs, &inst.ty, result)?;
        self.apply_metadata(inst, result)
    }

    /// The source may as well call the target's definition of a function, with the attributes that were inferred for it:
    /// that it refines the source's is a verdict of its own. Only termination cannot be assumed around a cycle.
    fn refined(&self, callee: &'a Function) -> &'a Function {
        let (module, caller) = self.led;
        let is_usable = |new: &&Function| {
            let ends = |flag| new.attrs.has(flag) && !callee.attrs.has(flag);
            (&new.signature, &new.convention) == (&callee.signature, &callee.convention)
                && crate::has_exact_body(new)
                && !((ends(Attribute::WillReturn) || ends(Attribute::NoRecurse)) && reaches(module, new, caller))
        };
        let is_opaque = self.w.follows() && crate::has_exact_body(callee) && !self.inlined.contains(&callee.name);
        is_opaque.then(|| module.function(&callee.name).filter(is_usable)).flatten().unwrap_or(callee)
    }

    fn follows_into(&mut self, callee: &Function) -> bool {
        let fits = self.frames.len() < MAX_DEPTH
            && !callee.signature.variadic
            && self.callers().all(|caller| caller.name != callee.name);
        let follows = fits
            && self.inlined.contains(&callee.name)
            && !callee.is_declaration()
            && !crate::is_interposable(callee.linkage);
        if !follows && crate::has_exact_body(callee) {
            self.run.opaque_callees.insert(callee.name.clone());
            self.w.doubt(Term::TRUE, format!("the body of @{} was not followed", callee.name));
        }
        follows
    }

    fn inline(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        callee: &'a Function,
        mut args: Vec<Val>,
    ) -> Res<Val> {
        let span = self.span;
        for (at, arg) in args.iter_mut().enumerate() {
            let attrs = site.argument_attrs(at);
            if let Some(ty) = attrs.ty(Attribute::ByVal) {
                arg[0] = self.copy_by_value(site, at, arg[0], ty, &attrs)?;
            }
            // The source's promise can be ignored. The target's is excused by the same promise in the source.
            if attrs.has(Attribute::NoAlias) {
                self.perhaps_undefined_if(
                    Term::TRUE,
                    Rule::AtCall(Attr::Flag(Attribute::NoAlias), callee.name.clone(), Some(at)),
                    &[],
                );
            }
        }
        self.keep_call_site_promises(site, &args, true);
        let passed = site.inst.operands.iter().map(|operand| self.local_origin(operand)).collect();
        self.frames.push(Frame::new(callee, Rc::new(Nest::new(callee)), passed));
        self.frame_mut().call = Some(site.inst);
        self.keep_entry_promises();
        self.run_body(guide, args)?;
        let Some(frame) = self.frames.pop() else { return Err(Stop::GaveUp("a frame was lost".into())) };
        self.span = span;
        let mut ends = [frame.unwinds, frame.returns].map(|edges| self.w.merge_edges(edges));
        for edge in ends.iter_mut().flatten() {
            self.set_state(edge.state.clone());
            frame.stack.iter().for_each(|id| self.retire(*id));
            edge.state = self.state.clone();
        }
        let [unwound, returned] = ends;
        if let Some(mut edge) = unwound {
            self.set_state(edge.state);
            self.undefined_if(self.w.t.bool(site.has(Attribute::NoUnwind)), "a `nounwind` call unwinds");
            self.unwind(guide, site.inst, Term::TRUE, edge.values.remove(0))?;
        }
        let Some(mut edge) = returned else {
            self.set_guard(Guard::NEVER);
            return Ok(Val::new());
        };
        self.set_state(edge.state);
        Ok(edge.values.remove(0))
    }

    /// A stack object's function has ended. Unless a pointer to it may remain, it is forgotten.
    fn retire(&mut self, id: crate::memory::ObjectId) {
        if self.state.memory.object(id).is_some_and(|state| state.escaped != Term::FALSE) {
            self.set_lifetime(id, Term::TRUE, false);
        } else {
            self.state.memory.set_object(id, None);
        }
    }

    /// LangRef Attribute::ByVal: the callee gets a copy of its own.
    fn copy_by_value(&mut self, site: Site<'a>, at: usize, pointer: Lane, ty: &Type, attrs: &Attrs) -> Res<Lane> {
        let layout = &self.module.layout;
        let (length, align) =
            (self.w.t.int(self.w.address_bits, layout.alloc_size(ty)), attrs.int(Attribute::Align).unwrap_or(1));
        self.check_access(
            Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align },
            false,
            Term::TRUE,
        );
        let id = self.w.new_object(&Name::from("byval copy"), ObjectKind::ByVal, length, align);
        self.w.keep_from_null(id);
        self.set_lifetime(id, Term::TRUE, true);
        let copy = self.w.pointer_to(id);
        self.copy_memory(copy, pointer, length)?;
        Ok(copy)
    }
}
