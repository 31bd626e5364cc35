//! Calls: to unknown functions as events, and to defined ones by following their bodies.

use super::access::Reach;
use super::blocks::ObjectKind;
use super::effects::{Effects, Passed};
use super::event::{Event, EventKind};
use super::exec::{Exec, Frame, Guide, Res, Stop};
use super::guard::Guard;
use super::lane::{Lane, Val};
use super::library::Implied;
use super::memory::HANDLE_BITS;
use super::world::Role;
use crate::analysis::Nest;
use crate::ir::{Attr, Attrs, Call, Function, Inst, Name, Type, Value};
use crate::term::Term;
use std::fmt::Write;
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

    pub fn has(&self, flag: &str) -> bool {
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
        let callee = named.filter(|callee| callee.signature == call.signature);
        let site = Site { inst, call, callee, implied: callee.and_then(|callee| self.implied(inst, call, callee)) };
        if site.name().starts_with("llvm.dbg.") {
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
        if site.has("noreturn") {
            self.undefined_if(Term::TRUE, "a `noreturn` function returns");
        }
        if self.state.guard == Guard::NEVER {
            return Ok(Val::new());
        }
        if let Some(at) =
            (0..args.len()).find(|at| site.argument_attrs(*at).has("returned") && inst.operands[*at].ty == inst.ty)
        {
            result = self.promised_result(&args[at], result);
        }
        let attrs = site.result_attrs();
        for abi in ["zeroext", "signext"].into_iter().filter(|abi| attrs.has(abi)) {
            let is_new = self.contract.0.function(site.name()).is_some_and(|old| !old.ret_attrs.has(abi));
            if is_new && !self.w.precision.machine_leader && self.usage().differs(site.name()) {
                self.perhaps_undefined_if(Term::TRUE, &format!("`{abi}` on the result of @{}", site.name()));
            }
        }
        let result = self.apply_attrs(&attrs, &inst.ty, result)?;
        self.apply_metadata(inst, result)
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
            if let Some(ty) = attrs.ty("byval") {
                arg[0] = self.copy_by_value(site, at, arg[0], ty, &attrs)?;
            }
            // The source's promise can be ignored. The target's is excused by the same promise in the source.
            if attrs.has("noalias") {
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
            self.undefined_if(self.w.t.bool(site.has("nounwind")), "a `nounwind` call unwinds");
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

    /// LangRef "byval": the callee gets a copy of its own.
    fn copy_by_value(&mut self, site: Site<'a>, at: usize, pointer: Lane, ty: &Type, attrs: &Attrs) -> Res<Lane> {
        let layout = &self.module.layout;
        let (length, align) =
            (self.w.t.int(self.w.address_bits, layout.alloc_size(ty)), attrs.int("align").unwrap_or(1));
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

    /// What must be the same in two calls for them to be one event.
    fn call_shape(&self, site: Site<'a>) -> String {
        let mut shape = format!("{:?} {}", site.call.convention, site.inst.ty);
        if let Value::Asm(asm) = &site.call.callee.value {
            let _ = write!(shape, " {asm:?}");
        }
        for (at, operand) in site.inst.operands.iter().enumerate() {
            let attrs = site.argument_attrs(at);
            let _ = write!(shape, ", {}", operand.ty);
            if let Value::Metadata(metadata) = &operand.value {
                let _ = write!(shape, " {:?}", self.module.node(metadata));
            }
            for abi in ["zeroext", "signext", "inreg", "nest", "swiftself", "swifterror", "swiftasync"] {
                shape += if attrs.has(abi) { abi } else { "" };
            }
            for abi in ["byval", "sret", "inalloca", "preallocated", "byref"] {
                let _ = attrs.ty(abi).map(|ty| write!(shape, " {abi} {}", self.module.layout.alloc_size(ty)));
            }
        }
        for bundle in &site.call.bundles {
            let _ = write!(shape, " [{} {}]", bundle.tag, bundle.operands.len());
        }
        shape
    }

    pub(super) fn unknown_call(&mut self, guide: &mut dyn Guide<'a>, site: Site<'a>, args: &[Val]) -> Res<Val> {
        let mut lanes = Vec::new();
        let mut passed = Vec::new();
        for (at, (operand, arg)) in site.inst.operands.iter().zip(args).enumerate() {
            let (attrs, mut arg) = (site.argument_attrs(at), arg.clone());
            if let Some(ty) = attrs.ty("byval") {
                // The callee sees the bytes and not where they came from.
                let bytes = Type::Array { len: self.module.layout.alloc_size(ty), elem: Type::Int(8).into() };
                self.check_type(&bytes)?;
                let length = self.w.t.int(self.w.address_bits, self.module.layout.alloc_size(ty));
                self.check_access(
                    Reach { inst: site.inst, operand, pointer: arg[0], length, align: 1 },
                    false,
                    Term::TRUE,
                );
                arg = self.raw_bytes(arg[0], self.module.layout.alloc_size(ty))?;
                arg.iter().for_each(|byte| self.escape(byte.targets, None, Term::TRUE));
            } else if super::lane::lane_types(&operand.ty).iter().any(|ty| matches!(ty, Type::Ptr(_))) {
                passed.extend(arg.iter().map(|lane| Passed::new(at, operand, *lane, &attrs)));
            }
            lanes.extend(arg);
        }
        for operand in site.call.bundles.iter().flat_map(|bundle| &bundle.operands) {
            let value = self.operand(operand)?;
            value.iter().for_each(|lane| self.escape(lane.targets, Some(*lane), Term::TRUE));
            lanes.extend(value);
        }
        let effects = Effects::of(site, passed);
        let view = self.call_view(site, &effects);
        let mut event = self.new_event(EventKind::Call, &self.call_shape(site), lanes, view);
        // A call of either side to itself is one event: by induction, the target's refines the source's.
        let is_recursive = site.callee.is_some_and(|callee| std::ptr::eq(callee, self.frames[0].function));
        event.callee = site.callee.map(|callee| if is_recursive { self.contract.1 } else { callee }.name.clone());
        if !site.call.bundles.is_empty() && self.usage().differs(site.name()) {
            self.w.doubt(Term::TRUE, "what an operand bundle means is not modelled");
        }
        if !matches!(site.call.callee.value, Value::Asm(_)) {
            let function = self.operand(&site.call.callee)?[0];
            event.address = Some(self.require_defined(function, "a call through a poison or undef pointer").bits);
            if site.callee.is_none() && !self.null_is_valid(0) {
                let null = self.w.t.is_zero(function.bits);
                self.undefined_if(null, "a call through a null pointer");
            }
        }
        let quiet = effects.is_quiet(site);
        if !quiet
            && effects.is_idempotent()
            && self.usage().count_differs(site.name())
            && let Some(result) = self.repeated_call(site, &event)
        {
            return Ok(result);
        }
        let handle =
            if quiet { self.quiet_handle(event, effects.reads_hidden_state()) } else { self.emit(guide, event) };
        if !(quiet && self.is_speculatable(site)) {
            self.take_effect(site, &effects, handle);
            self.come_back(guide, site, handle, quiet)?;
        }
        let mut result = self.answer(handle, &site.inst.ty);
        if site.inst.ty == Type::Ptr(0) && self.state.guard != Guard::NEVER {
            result[0] = self.allocated_result(site, args, handle, result[0]);
        }
        self.fast_math(site.call.flags, &site.inst.ty, result)
    }

    /// A call that does not read what it writes has no further effect right after the same call.
    fn repeated_call(&mut self, site: Site<'a>, event: &Event) -> Option<Val> {
        let last = self.run.events.iter().rfind(|last| last.is_like(event) && last.callee == event.callee)?;
        let contents = |event: &Event| {
            let memory = &event.view.as_ref()?.memory;
            Some((memory.shared, memory.objects().map(|(id, state)| (id, state.contents)).collect::<Vec<_>>()))
        };
        let is_same = last.args == event.args
            && contents(last) == contents(event)
            && self.w.guards.extends(event.guard, last.guard);
        let follows_it = self.w.plus(last.index, 1) == event.index;
        self.w.doubt(Term::TRUE, "a call that only writes may be repeated to no effect");
        (is_same && follows_it && self.w.follows()).then(|| self.answer(event.index, &site.inst.ty))
    }

    /// LangRef "speculatable": the callee returns, and has no undefined behaviour. The source's word for it is taken.
    fn is_speculatable(&mut self, site: Site<'a>) -> bool {
        let Some(callee) = site.callee.filter(|callee| callee.attrs.has("speculatable")) else { return false };
        let vouched = self
            .contract
            .0
            .function(&callee.name)
            .map_or(site.name().starts_with("llvm."), |old| old.attrs == callee.attrs);
        self.perhaps_undefined_if(self.w.t.bool(!vouched), &format!("`speculatable` on @{}", callee.name));
        vouched
    }

    /// A call may unwind or never return, unless it promises otherwise.
    pub(super) fn come_back(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        handle: Term,
        quiet: bool,
    ) -> Res<()> {
        let ends = self.w.input("returns", &[handle], 1, 1);
        let diverges = self.w.t.not(ends);
        if site.has("willreturn") || self.frames.iter().any(|frame| frame.function.attrs.has("willreturn")) {
            self.undefined_if(diverges, "a call that was promised to return does not");
        } else {
            if quiet {
                let going_on = self.state_if(ends);
                self.continue_if(diverges);
                let must_progress = site.has("mustprogress") || self.frame().function.attrs.has("mustprogress");
                self.undefined_if(
                    self.w.t.bool(must_progress),
                    "a `mustprogress` function runs for ever without an effect",
                );
                let event = self.new_event(EventKind::Diverge, "", Vec::new(), None);
                self.emit(guide, event);
                self.set_state(going_on);
            }
            self.continue_if(ends);
        }
        let unwinds = self.w.input("unwinds", &[handle], 1, u64::from(site.has("noreturn") && !site.has("nounwind")));
        let is_asm = matches!(&site.call.callee.value, Value::Asm(asm) if !asm.unwind);
        let forbidden = matches!(site.inst.op, crate::ir::Op::Call(_)) && self.frame().function.attrs.has("nounwind");
        if site.has("nounwind") || is_asm || forbidden {
            if self.w.sampler.is_some() && site.has("noreturn") {
                self.set_guard(Guard::NEVER);
            }
            self.undefined_if(unwinds, "a call that was promised not to unwind does");
            return Ok(());
        }
        let exception = self.exception(handle);
        self.unwind(guide, site.inst, unwinds, exception)?;
        let stays = self.w.t.not(unwinds);
        self.continue_if(stays);
        Ok(())
    }

    /// A call that writes nothing is no event, but a function of what it is given and sees. Each of the leader's has a
    /// handle of its own. The follower's behaves as an earlier one that it is refined by.
    fn quiet_handle(&mut self, mut event: Event, reads_hidden_state: bool) -> Term {
        if reads_hidden_state {
            event.args.push(self.w.number(self.state.index));
        }
        let (role, count) = (self.w.role, self.w.quiet_calls[self.w.role as usize].len() as u32);
        let mut handle = match self.w.sampler {
            Some(_) => self.w.sampled_quiet_handle(&event),
            None => self.w.var("quiet call", &[role as u32, self.w.era, count], HANDLE_BITS),
        };
        let sides: &[Role] = if self.w.follows() { &[Role::Follower, Role::Leader] } else { &[Role::Leader] };
        let mut earlier: Vec<(Role, Event, Term)> = Vec::new();
        for side in sides.iter().filter(|_| self.w.sampler.is_none()) {
            let like = self.w.quiet_calls[*side as usize].iter().rev().filter(|(other, _)| other.is_like(&event));
            earlier.extend(like.map(|(other, handle)| (*side, other.clone(), *handle)));
        }
        if !self.w.follows() {
            for (_, other, led) in earlier.drain(..).filter(|_| self.w.precision.expand).collect::<Vec<_>>() {
                let mut alike = vec![self.w.guards.term(other.guard), self.w.t.ne(handle, led)];
                alike.extend(event.args.iter().zip(&other.args).map(|(a, b)| self.w.t.eq(a.bits, b.bits)));
                let alike = self.w.t.all(alike);
                self.w.doubt(alike, "repeated calls that write nothing may give different results");
            }
        }
        earlier.retain(|(side, _, handle)| *side == Role::Follower || self.w.may_adopt(*handle));
        let taken =
            |other: Term| self.w.quiet_calls[Role::Follower as usize].iter().any(|(_, handle)| *handle == other);
        let same =
            |other: &Event| other.args == event.args && other.view == event.view && other.address == event.address;
        let twin = earlier.iter().rev().find(|(side, other, led)| {
            *side == Role::Leader && same(other) && other.guard == event.guard && !taken(*led)
        });
        if let Some((_, _, led)) = twin {
            handle = *led;
            earlier.clear();
        }
        earlier.sort_by_key(|(side, other, _)| (*side == Role::Leader, same(other)));
        for (side, other, led) in earlier.iter().skip(earlier.len().saturating_sub(16)) {
            let differs = if same(other) {
                Term::FALSE
            } else if *side == Role::Leader {
                let differences = self.w.event_differences(&event, other, count + 1);
                self.w.any_difference(&differences)
            } else {
                self.w.differs_from_own(&event, other, count + 1)
            };
            let ran = if self.w.guards.extends(event.guard, other.guard) {
                Term::TRUE
            } else {
                self.w.guards.term(other.guard)
            };
            let alike = self.w.and_not(ran, differs);
            handle = self.w.t.ite(alike, *led, handle);
            self.w.choices.adopted.push(*led);
        }
        self.w.quiet_calls[role as usize].push((event, handle));
        handle
    }
}
