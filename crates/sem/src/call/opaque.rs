//! Calls whose bodies are not followed: events, or functions of what they see if they write nothing.

use super::{Behaviour, Effects, Passed};
use crate::attr::{Bounds, Capture, Rule};
use crate::call::Site;
use crate::exec::Guard;
use crate::exec::{Event, EventKind};
use crate::exec::{Exec, Guide, Res};
use crate::memory::HANDLE_BITS;
use crate::memory::Reach;
use crate::value::Val;
use crate::world::Role;
use llrefine_ir::{Attribute, Type, Value};
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    pub(crate) fn unknown_call(&mut self, guide: &mut dyn Guide<'a>, site: Site<'a>, args: &[Val]) -> Res<Val> {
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
                    Reach {
                        inst: site.inst,
                        operand,
                        pointer: arg[0],
                        length,
                        align: attrs.int(Attribute::Align).unwrap_or(1),
                    },
                    false,
                    Term::TRUE,
                );
                arg = self.raw_bytes(arg[0], self.module.layout.alloc_size(ty))?;
                arg.iter().for_each(|byte| self.escape_held(byte.targets, None, Term::TRUE));
            } else if crate::value::lane_types(&operand.ty).iter().any(|ty| matches!(ty, Type::Ptr(_))) {
                passed.extend(arg.iter().map(|lane| Passed::new(at, operand, *lane, &attrs)));
            } else {
                self.note_capture(operand, &arg, Capture::all(), Bounds::at_most(Term::TRUE));
            }
            lanes.extend(arg);
        }
        for operand in site.call.bundles.iter().flat_map(|bundle| &bundle.operands) {
            let value = self.operand(operand)?;
            value.iter().for_each(|lane| self.escape(*lane, Term::TRUE));
            self.note_capture(operand, &value, Capture::all(), Bounds::at_most(Term::TRUE));
            lanes.extend(value);
        }
        let effects = Effects::of(site, passed);
        let view = self.call_view(site, &effects);
        let mut event = self.new_event(EventKind::Call, &self.call_shape(site), lanes, view);
        // A call of either side to itself is one event: by induction, the target's refines the source's.
        let is_recursive = site.callee.is_some_and(|callee| std::ptr::eq(callee, self.frames[0].function));
        event.callee = site.callee.map(|callee| if is_recursive { self.contract.1 } else { callee }.name.clone());
        event.convergent = site.has(Attribute::Convergent);
        if site.call.bundles.iter().any(|bundle| bundle.tag.kind.is_some()) && self.usage().differs(site.name()) {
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
        let quiet = self.is_quiet(site, &effects);
        if !quiet
            && effects.is_idempotent()
            && self.usage().count_differs(site.name())
            && let Some(result) = self.repeated_call(site, &event)
        {
            return Ok(result);
        }
        let handle =
            if quiet { self.quiet_handle(event, effects.may(Behaviour::READS_STATE)) } else { self.emit(guide, event) };
        if quiet && !effects.writes_arguments() && self.is_speculatable(site) {
            self.take_captures(&effects, handle);
        } else {
            self.take_effect(site, &effects, handle);
            self.come_back(guide, site, handle, quiet)?;
        }
        let returnable = self.returnable(&effects, handle);
        let mut result = self.answer_among(handle, &site.inst.ty, &returnable);
        if site.inst.ty == Type::Ptr(0) && self.state.guard != Guard::NEVER {
            result[0] = self.allocated_result(site, args, handle, result[0]);
        }
        self.keep_promises_of_result(site, args, &result);
        self.fast_math(site.call.flags, &site.inst.ty, result)
    }

    /// Whether a call is a function from its footprint to its footprint, and no event. One that writes through its
    /// arguments must be sure to return. As an event it matches at less cost, so it stays one unless calls have moved.
    fn is_quiet(&self, site: Site<'a>, effects: &Effects) -> bool {
        let is_ordered =
            [Attribute::Convergent, Attribute::NoReturn, Attribute::ReturnsTwice].iter().any(|it| site.has(*it));
        let returns = site.has(Attribute::WillReturn) && site.has(Attribute::NoUnwind);
        let may_move = || returns && self.w.precision.bytes && self.usage().calls_have_moved();
        !is_ordered
            && !effects.may(Behaviour::WRITES | Behaviour::WRITES_STATE)
            && (!effects.writes_arguments() || may_move())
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
            .map_or(llrefine_ir::Intrinsic::reserves(site.name()), |old| old.attrs == callee.attrs);
        self.perhaps_undefined_if(self.w.t.bool(!vouched), Rule::Speculatable(callee.name.clone()), &[]);
        vouched
    }

    /// A call may unwind or never return, unless it promises otherwise.
    pub(crate) fn come_back(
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
                let must_progress = site.has(Attribute::MustProgress);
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

    /// A quiet call is no event, but a function of what it is given and sees. Each of the leader's has a
    /// handle of its own. The follower's behaves as an earlier one that it is refined by.
    fn quiet_handle(&mut self, mut event: Event, reads_hidden_state: bool) -> Term {
        if reads_hidden_state {
            event.implicit.push(self.w.number(self.state.hidden));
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
                alike.extend(
                    event
                        .args
                        .iter()
                        .zip(&other.args)
                        .chain(event.implicit.iter().zip(&other.implicit))
                        .map(|(a, b)| self.w.t.eq(a.bits, b.bits)),
                );
                let alike = self.w.t.all(alike);
                self.w.doubt(alike, "repeated calls that write nothing may give different results");
            }
        }
        earlier.retain(|(side, _, handle)| *side == Role::Follower || self.w.may_adopt(*handle));
        let taken =
            |other: Term| self.w.quiet_calls[Role::Follower as usize].iter().any(|(_, handle)| *handle == other);
        let same = |other: &Event| {
            (&other.args, &other.implicit) == (&event.args, &event.implicit)
                && other.view == event.view
                && other.address == event.address
        };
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
