//! What a function's attributes promise of one run of its body. They bind that frame, and not the bodies that it calls,
//! except where LangRef says that they cover those too.

use super::Rule;
use crate::call::Site;
use crate::exec::Exec;
use crate::exec::Res;
use crate::memory::ObjectKind;
use crate::value::{Lane, Val};
use llrefine_ir::{Attr, Attribute, Attrs, Class, Flags, Function, Intrinsic, Op, StringAttribute, Tail, Type};
use llrefine_term::Term;

/// Whether an attribute of a function's own is a promise that nothing checks in its body.
fn is_unchecked(attr: &Attr) -> bool {
    use Attribute::{DeadOnUnwind, NoCallback, Speculatable};
    match (attr, attr.class()) {
        (Attr::Text(_, Some(value)), _) if &**value == "false" => false,
        (Attr::Text(key, _), _) if key.is(StringAttribute::NoSignedZerosFpMath) => true,
        (Attr::Flag(Speculatable | NoCallback | DeadOnUnwind) | Attr::Initializes(_), _) => true,
        (_, Class::Opaque) => true,
        (_, Class::Ignored | Class::Modelled | Class::MustMatch | Class::Unlisted) => false,
    }
}

/// Whether an attribute at a call says what the callee does, which nothing checks when its body is followed.
fn describes_callee(attr: &Attr) -> bool {
    use Attribute::*;
    let of_memory =
        matches!(attr.kind(), Some(Memory | Captures | Initializes | ReadOnly | ReadNone | WriteOnly | Writable));
    of_memory || matches!(attr.kind(), Some(NoFree | NoSync | WillReturn | NoRecurse | DeadOnReturn | DeadOnUnwind))
}

/// Each attribute of a function or a call, with the position of its parameter.
fn positioned<'x>(own: &'x Attrs, parameters: &'x [Attrs]) -> impl Iterator<Item = (Option<usize>, &'x Attr)> {
    let lists = parameters.iter().enumerate().map(|(at, attrs)| (Some(at), attrs)).chain([(None, own)]);
    lists.flat_map(|(at, attrs)| attrs.0.iter().map(move |attr| (at, attr)))
}

fn ignores_signed_zeros(function: &Function) -> bool {
    function.attrs.text(StringAttribute::NoSignedZerosFpMath) == Some("true")
}

impl<'a> Exec<'a, '_> {
    /// Promises that are not followed exactly hold in the target if the source makes them too.
    pub(crate) fn keep_entry_promises(&mut self) {
        let function = self.frame().function;
        let is_target = self.frames.len() == 1 && !self.w.follows();
        for (parameter, attr) in positioned(&function.attrs, &function.param_attrs) {
            let is_watched = |x: &mut Self| parameter.is_some_and(|at| is_target && x.watch_initialisation(at));
            let unchecked = match attr {
                Attr::Initializes(_) if is_watched(self) => false,
                Attr::Flag(Attribute::NoFree) => parameter.is_some() && !function.attrs.has(Attribute::NoFree),
                _ => is_unchecked(attr),
            };
            if unchecked {
                self.perhaps_undefined_if(Term::TRUE, Rule::Own(attr.clone(), parameter), &[]);
            }
        }
        for (kind, node) in &function.extra.metadata {
            if kind.class() == Class::Opaque {
                self.perhaps_undefined_if(Term::TRUE, Rule::Metadata(kind.clone(), self.describe(node)), &[]);
            }
        }
        if is_target && !self.w.precision.machine_leader {
            self.keep_calling_convention();
            self.keep_arithmetic_fences();
        }
    }

    /// What the flags of the target allow later passes is not modelled, so it may not drop a fence between them.
    fn keep_arithmetic_fences(&mut self) {
        let insts = llrefine_ir::edit::insts;
        let rewrites =
            |flags: Flags| [Flags::REASSOC, Flags::CONTRACT, Flags::ARCP].iter().any(|flag| flags.has(*flag));
        let fences =
            |function| insts(function).filter(|inst| inst.intrinsic() == Some(Intrinsic::ArithmeticFence)).count();
        let may_rewrite = insts(self.led.1).filter(|inst| rewrites(inst.op.flags())).nth(1).is_some();
        let is_lost = may_rewrite && fences(self.led.1) < fences(self.contract.1);
        self.perhaps_undefined_if(self.w.t.bool(is_lost), Rule::ArithmeticFence, &[]);
    }

    /// The flags of an operation on floats, given `"no-signed-zeros-fp-math"`, which is taken to let any zero have either
    /// sign. So the `nsz` that passes put on a phi or a select adds nothing, and the source has `nsz` throughout.
    pub(crate) fn flags_in_frame(&mut self, op: &Op) -> Flags {
        let (flags, is_free) = (op.flags(), self.w.follows() && self.w.precision.bytes);
        if !ignores_signed_zeros(self.contract.1) || !ignores_signed_zeros(self.frame().function) {
            return flags;
        }
        self.w.assume("`\"no-signed-zeros-fp-math\"` lets every zero in the function have either sign");
        match op {
            Op::Phi(_) | Op::Select(_) if !is_free => Flags(flags.0 & !Flags::NSZ.0),
            _ if is_free => Flags(flags.0 | Flags::NSZ.0),
            _ => flags,
        }
    }

    /// The attributes of a call that are not modelled; or, once its body is to be `followed`, those that are not checked in it.
    pub(crate) fn keep_call_site_promises(&mut self, site: Site<'a>, args: &[Val], followed: bool) {
        for (position, attr) in positioned(&site.call.attrs, &site.call.arg_attrs) {
            let is_unchecked =
                if followed { describes_callee(attr) } else { matches!(attr.class(), Class::Opaque | Class::Unlisted) };
            if is_unchecked {
                let given = position.map_or(args, |at| &args[at..=at]).iter().flatten();
                let operands: Vec<Term> = given.map(|lane| self.w.known_defined(*lane).bits).collect();
                self.perhaps_undefined_if(
                    Term::TRUE,
                    Rule::AtCall(attr.clone(), site.name().into(), position),
                    &operands,
                );
            }
        }
        if !followed || site.call.tail != Tail::Tail {
            return;
        }
        let is_stack = |id: &u32| matches!(self.w.object(*id).kind, ObjectKind::Stack | ObjectKind::ByVal);
        let is_shown = self.w.blocks.of(self.w.role).shown.iter().any(is_stack);
        let pointers = site.inst.operands.iter().zip(args).filter(|(operand, _)| matches!(operand.ty, Type::Ptr(_)));
        let is_given = pointers.into_iter().any(|(_, arg)| self.w.objects_of(arg[0].targets).iter().any(is_stack));
        self.perhaps_undefined_if(self.w.t.bool(is_shown || is_given), Rule::TailCall(site.name().into()), &[]);
    }

    /// LangRef "nocreateundeforpoison": well-defined arguments give a well-defined result.
    pub(crate) fn creates_no_poison(&mut self, arguments: &[Lane], result: &[Lane]) {
        let given = self.w.t.any(arguments.iter().flat_map(|lane| [lane.poison, lane.varies]));
        for lane in result {
            let ill_defined = self.w.ill_defined(*lane);
            let created = self.w.and_not(ill_defined, given);
            self.undefined_if(created, "a `nocreateundeforpoison` function gives poison or undef");
        }
    }

    pub(crate) fn keep_return_promises(&mut self, value: Val) -> Res<Val> {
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
        if function.attrs.has(Attribute::NoCreateUndefOrPoison) {
            let arguments = self.frame().env[..function.param_attrs.len()].iter().flatten().flatten().copied();
            self.creates_no_poison(&arguments.collect::<Vec<_>>(), &value);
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
            self.perhaps_undefined_if(broken, Rule::FreshResult, &[]);
        }
        if attrs.int(Attribute::Dereferenceable).is_some() {
            let gone = self.w.for_block(pointer, |w, object| w.t.bool(object.is_some_and(|id| stack.contains(&id))));
            self.undefined_if(gone, "a `dereferenceable` pointer is not");
        }
    }
}
