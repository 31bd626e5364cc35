//! Calls: what is known of a callee, and following the body of a defined one.

use super::access::Reach;
use super::blocks::ObjectKind;
use super::exec::{Exec, Frame, Guide, Res, Stop};
use super::guard::Guard;
use super::lane::{Lane, Val};
use super::library::Implied;
use llrefine_ir::analysis::Nest;
use llrefine_ir::{Attr, Attribute, Attrs, Call, Function, Inst, Module, Name, Type, Value};
use llrefine_term::Term;
use std::collections::BTreeSet;
use std::rc::Rc;

/// How deep calls are followed.
const MAX_DEPTH: usize = 8;

/// A call, with what is known of its callee.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub inst: &'a Inst,
    pub call: &'a Call,
    /// The callee, if it is named and has the call's type.
    pub callee: Option<&'a Function>,
    /// The attributes that the callee has by its name.
    pub implied: Option<&'static Implied>,
}

impl<'a> Site<'a> {
    pub fn name(&self) -> &'a str {
        self.callee.map_or("", |callee| &callee.name)
    }

    pub fn attrs(&self) -> impl Iterator<Item = &'a Attr> + use<'a> {
        let declared = self.callee.map(|callee| &callee.attrs).into_iter().chain(self.implied.map(|it| &it.attrs));
        self.call.attrs.0.iter().chain(declared.flat_map(|attrs| &attrs.0))
    }

    pub fn has(&self, flag: Attribute) -> bool {
        self.attrs().any(|attr| matches!(attr, Attr::Flag(name) if *name == flag))
    }

    pub fn argument_attrs(&self, at: usize) -> Attrs {
        let declared = self.callee.and_then(|callee| callee.param_attrs.get(at));
        merged([self.call.arg_attrs.get(at), declared, self.implied.and_then(|implied| implied.params.get(at))])
    }

    pub fn result_attrs(&self) -> Attrs {
        merged([Some(&self.call.ret_attrs), self.callee.map(|it| &it.ret_attrs), self.implied.map(|it| &it.result)])
    }
}

/// Whether a chain of direct calls leads from one function to another.
fn reaches<'a>(module: &'a Module, from: &'a Function, to: &Function) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([&from.name]), vec![from]);
    while let Some(function) = pending.pop() {
        for call in function.blocks.iter().flat_map(|block| &block.insts).filter_map(Inst::call) {
            let Value::Global(name) = &call.callee.value else { continue };
            pending.extend(module.function(name).filter(|_| seen.insert(name)));
        }
    }
    seen.contains(&to.name)
}

fn merged(lists: [Option<&Attrs>; 3]) -> Attrs {
    Attrs(lists.into_iter().flatten().flat_map(|attrs| attrs.0.iter().cloned()).collect())
}

impl<'a> Exec<'a, '_> {
    pub(super) fn call(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, call: &'a Call) -> Res<Val> {
        let named = if let Value::Global(name) = &call.callee.value { self.module.function(name) } else { None };
        if named.is_none() && !matches!(call.callee.value, Value::Asm(_)) {
            return self.indirect_call(guide, inst, call);
        }
        self.call_function(guide, inst, call, named)
    }

    /// A call to `named`, or to what is not known to be a function of the module.
    pub(super) fn call_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        inst: &'a Inst,
        call: &'a Call,
        named: Option<&'a Function>,
    ) -> Res<Val> {
        let callee = named.filter(|callee| callee.signature == call.signature).map(|callee| self.refined(callee));
        let site = Site { inst, call, callee, implied: callee.and_then(|callee| self.implied(inst, call, callee)) };
        if site.name().starts_with("llvm.dbg.") && inst.ty == Type::Void {
            return Ok(Val::new());
        }
        if named.is_some() && site.callee.is_none() {
            self.w.doubt(Term::TRUE, "a function is called with a type other than its own");
        }
        if site.callee.is_some_and(|callee| callee.convention != call.convention && !callee.is_declaration()) {
            self.perhaps_undefined_if(Term::TRUE, "a call with the wrong calling convention");
        }
        let mut args = Vec::new();
        for (at, operand) in inst.operands.iter().enumerate() {
            let value = self.operand(operand)?;
            args.push(self.apply_attrs(&site.argument_attrs(at), &operand.ty, value)?);
        }
        let mut result = match self.known_function(guide, site, &args)? {
            Some(result) => result,
            None => match site.callee.filter(|callee| self.follows_into(callee)) {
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
                self.perhaps_undefined_if(Term::TRUE, &format!("`{abi}` on the result of @{}", site.name()));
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
                && super::has_exact_body(new)
                && !((ends(Attribute::WillReturn) || ends(Attribute::NoRecurse)) && reaches(module, new, caller))
        };
        let is_opaque = self.w.follows() && super::has_exact_body(callee) && !self.inlined.contains(&callee.name);
        is_opaque.then(|| module.function(&callee.name).filter(is_usable)).flatten().unwrap_or(callee)
    }

    fn follows_into(&mut self, callee: &Function) -> bool {
        let fits = self.frames.len() < MAX_DEPTH
            && !callee.signature.variadic
            && self.callers().all(|caller| caller.name != callee.name);
        let follows = fits && self.inlined.contains(&callee.name) && !callee.is_declaration();
        if !follows && super::has_exact_body(callee) {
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
                self.perhaps_undefined_if(Term::TRUE, &format!("`noalias` in the inlined @{}", callee.name));
            }
        }
        self.keep_call_site_promises(site);
        let passed = site.inst.operands.iter().map(|operand| self.local_origin(operand)).collect();
        self.frames.push(Frame::new(callee, Rc::new(Nest::new(callee)), passed));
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
    fn retire(&mut self, id: super::blocks::ObjectId) {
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
            Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align: 1 },
            false,
            Term::TRUE,
        );
        let id = self.w.new_object(&Name::from("byval copy"), ObjectKind::ByVal, length, align);
        self.set_lifetime(id, Term::TRUE, true);
        let copy = self.w.pointer_to(id);
        self.copy_memory(copy, pointer, length)?;
        Ok(copy)
    }
}
