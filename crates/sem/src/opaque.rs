//! Calls whose bodies are not followed: events, or functions of what they see if they write nothing.

use super::access::Reach;
use super::call::Site;
use super::effects::{Effects, Passed};
use super::event::{Event, EventKind};
use super::exec::{Exec, Guide, Res};
use super::guard::Guard;
use super::lane::Val;
use super::memory::HANDLE_BITS;
use super::world::Role;
use llrefine_ir::{Attribute, Function, Linkage, Type, Value};
use llrefine_term::Term;
use std::fmt::Write;

impl<'a> Exec<'a, '_> {
    /// What must be the same in two calls for them to be one event.
    fn call_shape(&self, site: Site<'a>) -> String {
        // Only its own module calls an internal function, so the target may change the convention of both together.
        let is_internal = |callee: &&Function| matches!(callee.linkage, Linkage::Internal | Linkage::Private);
        let agreed = site.callee.filter(|callee| is_internal(callee) && callee.convention == site.call.convention);
        let old = agreed.and_then(|callee| self.contract.0.function(&callee.name)).filter(is_internal);
        let mut shape = format!("{:?} {}", old.map_or(&site.call.convention, |old| &old.convention), site.inst.ty);
        if let Value::Asm(asm) = &site.call.callee.value {
            let _ = write!(shape, " {asm:?}");
        }
        for (at, operand) in site.inst.operands.iter().enumerate() {
            let attrs = site.argument_attrs(at);
            let _ = write!(shape, ", {}", operand.ty);
            if let Value::Metadata(metadata) = &operand.value {
                let _ = write!(shape, " {:?}", self.module.node(metadata));
            }
            for abi in [
                Attribute::ZeroExt,
                Attribute::SignExt,
                Attribute::InReg,
                Attribute::Nest,
                Attribute::SwiftSelf,
                Attribute::SwiftError,
                Attribute::SwiftAsync,
            ] {
                shape += if attrs.has(abi) { llrefine_ir::Listed::name(abi) } else { "" };
            }
            for abi in
                [Attribute::ByVal, Attribute::StructRet, Attribute::InAlloca, Attribute::Preallocated, Attribute::ByRef]
            {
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
            if let Some(ty) = attrs.ty(Attribute::ByVal) {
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

    /// LangRef Attribute::Speculatable: the callee returns, and has no undefined behaviour. The source's word for it is taken.
    fn is_speculatable(&mut self, site: Site<'a>) -> bool {
        let Some(callee) = site.callee.filter(|callee| callee.attrs.has(Attribute::Speculatable)) else { return false };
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
        if site.has(Attribute::WillReturn)
            || self.frames.iter().any(|frame| frame.function.attrs.has(Attribute::WillReturn))
        {
            self.undefined_if(diverges, "a call that was promised to return does not");
        } else {
            if quiet {
                let going_on = self.state_if(ends);
                self.continue_if(diverges);
                let must_progress =
                    site.has(Attribute::MustProgress) || self.frame().function.attrs.has(Attribute::MustProgress);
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
        let unwinds = self.w.input(
            "unwinds",
            &[handle],
            1,
            u64::from(site.has(Attribute::NoReturn) && !site.has(Attribute::NoUnwind)),
        );
        let is_asm = matches!(&site.call.callee.value, Value::Asm(asm) if !asm.unwind);
        let forbidden =
            matches!(site.inst.op, llrefine_ir::Op::Call(_)) && self.frame().function.attrs.has(Attribute::NoUnwind);
        if site.has(Attribute::NoUnwind) || is_asm || forbidden {
            if self.w.sampler.is_some() && site.has(Attribute::NoReturn) {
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
        if earlier.len() > 1 {
            // It is then refined by any of them, and the choice among those is not searched.
            let unsure = self.w.t.any(event.args.iter().flat_map(|lane| [lane.poison, lane.varies]));
            self.w.doubt(unsure, "one of several calls that write nothing is given poison or undef");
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
