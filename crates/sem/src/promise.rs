//! What a function's own attributes promise of its body.

use super::blocks::ObjectKind;
use super::call::Site;
use super::effects::{allowed, through_parameter};
use super::exec::{Exec, Res};
use super::lane::{Lane, Val};
use super::memory::HANDLE_BITS;
use llrefine_ir::analysis::{Origin, Origins};
use llrefine_ir::{Access, Attr, Attribute, Attrs, Inst, Linkage, Operand};
use llrefine_term::Term;

/// Attributes of a function's own that are neither followed exactly nor harmless.
const UNMODELLED: &[Attribute] = &[
    Attribute::Speculatable,
    Attribute::NoCreateUndefOrPoison,
    Attribute::NoCallback,
    Attribute::Writable,
    Attribute::DeadOnUnwind,
    Attribute::DeadOnReturn,
    Attribute::NoFree,
];

impl<'a> Exec<'a, '_> {
    fn origin_in(&self, depth: usize, operand: &Operand) -> Origin {
        let frame = &self.frames[depth];
        frame.origins.get_or_init(|| Origins::new(frame.function)).of(operand)
    }

    /// What an operand of the running function is based on, in terms of each running function; innermost first.
    pub(super) fn origins(&self, operand: &Operand) -> Vec<(usize, Origin)> {
        let top = self.frames.len() - 1;
        let outward = |(depth, origin): &(usize, Origin)| {
            let passed = self.frames[*depth]
                .passed
                .iter()
                .take(64)
                .enumerate()
                .filter(|(at, _)| origin.parameters >> at & 1 == 1);
            let own = Origin { parameters: 0, ..*origin };
            Some((depth.checked_sub(1)?, passed.fold(own, |all, (_, passed)| all.union(*passed))))
        };
        std::iter::successors(Some((top, self.origin_in(top, operand))), outward).collect()
    }

    pub(super) fn local_origin(&self, operand: &Operand) -> Origin {
        self.origin_in(self.frames.len() - 1, operand)
    }

    pub(super) fn outermost_origin(&self, operand: &Operand) -> Origin {
        self.origins(operand).last().map_or(Origin::UNKNOWN, |(_, origin)| *origin)
    }

    pub(super) fn restricts_memory(&self) -> bool {
        self.callers().any(|function| {
            let restricted = |attrs: &Attrs| through_parameter(attrs) != Access { read: true, write: true };
            function.attrs.0.iter().any(|attr| matches!(attr, Attr::Memory(_)))
                || function.param_attrs.iter().any(restricted)
        })
    }

    /// LangRef "memory(...)", Attribute::ReadOnly: an access, where `active` holds, must be one that every running function
    /// allows. Its own stack and constants are always allowed.
    pub(super) fn keep_memory_promises(&mut self, operand: &Operand, pointer: Lane, write: bool, active: Term) {
        if !self.restricts_memory() {
            return;
        }
        // A read that only `write` is allowed for gives poison at worst.
        let forbids = |access: Access| if write { (!access.write, true) } else { (!access.read, !access.write) };
        for (depth, origin) in self.origins(operand) {
            let function = self.frames[depth].function;
            let own: Vec<_> = self.frames[depth..].iter().flat_map(|frame| frame.stack.clone()).collect();
            let outside = self.w.for_block(pointer, |w, object| {
                let exempt = |id| match w.object(id).kind {
                    ObjectKind::Exclusive | ObjectKind::Stack => own.contains(&id),
                    ObjectKind::ByVal => !write || !w.object(id).births.is_empty(),
                    _ => true,
                };
                w.t.bool(!object.is_some_and(exempt))
            });
            let outside = self.w.t.and(active, outside);
            let memory = allowed(function.attrs.0.iter());
            let through = |at: usize| origin.parameters.checked_shr(at as u32).is_some_and(|bits| bits & 1 == 1);
            let mut rules = vec![("argmem".to_owned(), memory.argmem, origin.parameters != 0, !origin.global)];
            rules.push(("other".to_owned(), memory.other, origin.global, origin.parameters == 0));
            for (at, attrs) in
                function.param_attrs.iter().enumerate().filter(|(_, attrs)| attrs.ty(Attribute::ByVal).is_none())
            {
                rules.push((
                    at.to_string(),
                    through_parameter(attrs),
                    through(at),
                    origin.parameters.count_ones() == 1 && !origin.global,
                ));
            }
            let (by_argument, otherwise) = (forbids(memory.argmem), forbids(memory.other));
            if by_argument == (true, true) && otherwise == (true, true) {
                self.undefined_if(outside, "an access that `memory(...)` rules out");
                continue;
            }
            for (name, access, possible, alone) in rules {
                let (forbidden, undefined) = forbids(access);
                if forbidden && possible && alone && undefined && !origin.unknown {
                    self.undefined_if(outside, "an access that an attribute of the function rules out");
                } else if forbidden && (possible || origin.unknown && self.may_be_unknown(depth, &name)) {
                    self.perhaps_undefined_if(
                        outside,
                        &format!("the promise not to {} through `{name}`", if write { "write" } else { "read" }),
                    );
                }
            }
        }
    }

    /// Whether a pointer of unknown origin may fall under a rule: for a parameter's, only once that was captured.
    fn may_be_unknown(&self, depth: usize, rule: &str) -> bool {
        let captured = self.frames[depth].captured;
        match rule.parse::<u32>() {
            Ok(at) => captured.checked_shr(at).is_none_or(|bits| bits & 1 == 1),
            Err(_) => rule == "other" || captured != 0,
        }
    }

    /// Promises that are not followed exactly hold in the target if the source makes them too.
    pub(super) fn keep_entry_promises(&mut self) {
        let function = self.frame().function;
        let is_target = self.frames.len() == 1 && !self.w.follows();
        let parameters = function.param_attrs.iter().enumerate().map(|(at, attrs)| (Some(at), attrs));
        for (parameter, attrs) in [(None, &function.attrs)].into_iter().chain(parameters) {
            for attr in &attrs.0 {
                let rule = match attr {
                    Attr::Flag(Attribute::NoFree) if parameter.is_none() || function.attrs.has(Attribute::NoFree) => {
                        continue;
                    }
                    Attr::Initializes(_) if is_target && parameter.is_some_and(|at| self.watch_initialisation(at)) => {
                        continue;
                    }
                    Attr::Flag(flag) if UNMODELLED.contains(flag) => format!("`{flag}`"),
                    Attr::Initializes(ranges) => format!("`initializes({ranges:?})`"),
                    Attr::Text(key, Some(value)) if key.name.ends_with("-fp-math") && &**value == "true" => {
                        format!("`{key}`")
                    }
                    _ => continue,
                };
                let place = parameter.map_or("the function".into(), |at| format!("parameter {at}"));
                self.perhaps_undefined_if(Term::TRUE, &format!("{rule} on {place}"));
            }
        }
        if is_target && !self.w.precision.machine_leader {
            self.keep_calling_convention();
        }
    }

    /// The target may not expect more of its callers than the source does, nor give them less.
    fn keep_calling_convention(&mut self) {
        const EXTENDED: [Attribute; 2] = [Attribute::ZeroExt, Attribute::SignExt];
        let (source, target) = (self.contract.1, self.led.1);
        let placed = |attrs: &Attrs| {
            (attrs.has(Attribute::InReg), [Attribute::ByVal, Attribute::StructRet].map(|kind| attrs.ty(kind).is_some()))
        };
        let kept = |giver: &Attrs, taker: &Attrs| {
            placed(giver) == placed(taker) && EXTENDED.iter().all(|abi| giver.has(*abi) || !taker.has(*abi))
        };
        let same = source.convention == target.convention
            && kept(&target.ret_attrs, &source.ret_attrs)
            && source.param_attrs.iter().zip(&target.param_attrs).all(|(source, target)| kept(source, target));
        if !same && matches!(source.linkage, Linkage::Internal | Linkage::Private) {
            self.w.assume("the callers follow the function's new calling convention");
        } else {
            self.perhaps_undefined_if(self.w.t.bool(!same), "a change to the calling convention");
        }
    }

    /// When a body is followed, what only the call promises of it is not checked in it.
    pub(super) fn keep_call_site_promises(&mut self, site: Site<'a>) {
        let own = site.call.arg_attrs.iter().chain([&site.call.attrs]).flat_map(|attrs| &attrs.0);
        for attr in own {
            let behavioural = matches!(attr, Attr::Memory(_) | Attr::Captures(_) | Attr::Initializes(_))
                || matches!(
                    attr,
                    Attr::Flag(
                        Attribute::ReadOnly
                            | Attribute::ReadNone
                            | Attribute::WriteOnly
                            | Attribute::NoFree
                            | Attribute::NoSync
                            | Attribute::WillReturn
                    )
                );
            if behavioural {
                self.perhaps_undefined_if(Term::TRUE, &format!("{attr:?} on a call to @{}", site.name()));
            }
        }
        let on_stack = self.state.memory.objects().any(|(id, _)| {
            self.w.object(id).kind == ObjectKind::Stack && self.w.blocks.of(self.w.role).shown.contains(&id)
        });
        let given = site
            .inst
            .operands
            .iter()
            .any(|operand| matches!(operand.ty, llrefine_ir::Type::Ptr(_)) && self.local_origin(operand).stack);
        if site.call.tail == llrefine_ir::Tail::Tail && (on_stack || given) {
            self.perhaps_undefined_if(Term::TRUE, &format!("`tail` on a call to @{}", site.name()));
        }
    }

    /// Alias scopes on a call are promises about the callee's accesses, one for each scope.
    pub(super) fn keep_scope_promises(&mut self, inst: &Inst, handle: Term) {
        for kind in [llrefine_ir::MetadataKind::NoAlias, llrefine_ir::MetadataKind::AliasScope] {
            for scope in llrefine_ir::analysis::scopes(self.module, inst, kind) {
                let key = self.w.intern(&format!("{kind} {}", scope.name));
                let key = self.w.t.int(HANDLE_BITS, u64::from(key));
                let broken = self.w.input("breaks scope", &[handle, key], 1, 0);
                self.undefined_if(broken, "a call breaks an alias scope");
                self.w.doubt(broken, "alias scopes on calls are not modelled exactly");
            }
        }
    }

    pub(super) fn keep_return_promises(&mut self, value: Val) -> Res<Val> {
        let function = self.frame().function;
        if function.attrs.has(Attribute::NoReturn) {
            self.undefined_if(Term::TRUE, "a `noreturn` function returns");
        }
        if let Some(at) = function.param_attrs.iter().position(|attrs| attrs.has(Attribute::Returned)) {
            let argument = self.frame().env[at].clone().unwrap_or_default();
            for (argument, result) in
                argument.iter().zip(&value).filter(|_| function.values[at].ty == function.signature.ret)
            {
                let differs = self.w.t.ne(argument.bits, result.bits);
                // Poison may be refined to any other value.
                let differs = self.w.t.or(differs, result.poison);
                let differs = self.w.and_not(differs, argument.poison);
                self.undefined_if(differs, "a function does not return its `returned` argument");
            }
        }
        if self.frames.len() == 1 {
            self.keep_initialisation_promises();
        }
        if let [pointer] = value[..] {
            self.keep_pointer_promises(pointer);
        }
        self.apply_attrs(&function.ret_attrs, &function.signature.ret, value)
    }

    /// A `noalias` result is null or new, and a `dereferenceable` one outlives the function's stack.
    fn keep_pointer_promises(&mut self, pointer: Lane) {
        let (attrs, memory, stack) =
            (&self.frame().function.ret_attrs, self.state.memory.clone(), self.frame().stack.clone());
        if attrs.has(Attribute::NoAlias) {
            let old = self.w.for_block(pointer, |w, object| {
                match object.filter(|id| w.object(*id).kind == ObjectKind::Heap) {
                    Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.escaped),
                    None => Term::TRUE,
                }
            });
            let null = self.w.t.is_zero(pointer.bits);
            let blank = self.w.t.or(null, pointer.poison);
            // The source's promise excuses the target's, whatever each can be seen to return.
            let broken = if self.w.follows() { Term::TRUE } else { self.w.and_not(old, blank) };
            self.perhaps_undefined_if(broken, "`noalias` on the result");
        }
        if attrs.int(Attribute::Dereferenceable).is_some() {
            let gone = self.w.for_block(pointer, |w, object| w.t.bool(object.is_some_and(|id| stack.contains(&id))));
            self.undefined_if(gone, "a `dereferenceable` pointer is not");
        }
    }
}
