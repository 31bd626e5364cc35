//! The C and C++ libraries. A function that is not modelled is a call like any other, with the attributes that its name
//! implies; and no counterexample is believed that may rest on a pass knowing more of it.

mod allocator;
mod format;
mod heap;
mod inspect;
mod scan;
mod table;
mod usage;
mod write;

pub use heap::Allocation;
pub(crate) use table::Implied;
pub(crate) use usage::Usage;

use crate::attr::{Rule, captures};
use crate::call::Site;
use crate::exec::{Exec, Guide, Res};
use crate::pure::Operation;
use crate::value::{Lane, Val, scalar_width};
use llrefine_ir::StringAttribute;
use llrefine_ir::{Attr, Attribute, Call, Function, Inst, Value};
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    pub(crate) fn usage(&self) -> &Usage<'a> {
        self.usage.get_or_init(|| Usage::new([self.contract, self.led]))
    }

    /// LangRef "nobuiltin": whether a call's name may be taken to say what it does.
    fn is_builtin(&self, call: &Call, callee: &Function) -> bool {
        let disables = |attr: &Attr| match attr {
            Attr::Text(key, _) if key.is(StringAttribute::NoBuiltinNamed) => {
                key.name.strip_prefix("no-builtin-") == Some(&callee.name)
            }
            Attr::Text(key, _) => key.is(StringAttribute::NoBuiltins),
            _ => false,
        };
        let refused = call.attrs.has(Attribute::NoBuiltin) || callee.attrs.has(Attribute::NoBuiltin);
        let is_external = !crate::has_exact_body(callee) && !self.inlined.contains(&callee.name);
        let disabled = [self.contract.1, self.led.1].iter().flat_map(|function| &function.attrs.0).any(disables);
        is_external && (!refused || call.attrs.has(Attribute::Builtin)) && !disabled
    }

    /// What a call's name implies of it.
    pub(crate) fn implied(&self, inst: &Inst, call: &Call, callee: &Function) -> Option<&'static Implied> {
        // `strtol` keeps its string only in the place that it is given for the end.
        let converts = callee.name.starts_with("strto") && !callee.name.starts_with("strtok");
        let keeps_nothing = converts && inst.operands.get(1).is_some_and(|end| end.value == Value::Zero);
        let implied = Implied::of(&callee.name, &call.signature, keeps_nothing)?;
        (llrefine_ir::Intrinsic::reserves(&callee.name) || self.is_builtin(call, callee)).then_some(implied)
    }

    pub(crate) fn library_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Val],
    ) -> Res<Option<Val>> {
        let Some(callee) = site.callee.filter(|_| self.w.precision.library) else { return Ok(None) };
        let (name, builtin) = (site.name(), self.is_builtin(site.call, callee));
        if site.has_bundles() {
            return Ok(None);
        }
        if let Some(mut op) = Operation::for_library(name, &site.call.signature).filter(|_| builtin) {
            if site.call.attrs.has(Attribute::StrictFp) {
                let Some(strict) = op.intrinsic.in_dynamic_mode(name) else { return Ok(None) };
                op.intrinsic = strict;
            }
            if op.may_set_errno {
                self.w.assume("math functions leave `errno` alone");
            }
            return self.apply_pure(op.intrinsic, site.call.flags, &site.inst.ty, &site.inst.operands, args).map(Some);
        }
        if args.iter().all(|arg| arg.len() == 1) && site.call.bundles.is_empty() {
            let args: Vec<Lane> = args.iter().map(|arg| arg[0]).collect();
            if let Some(result) = self.heap_function(guide, site, &args, builtin)? {
                return Ok(Some(result));
            }
            if let Some(result) = self.byte_function(guide, site, &args)? {
                self.keep_result_promises(site);
                return Ok(Some(if site.inst.result.is_some() { Val::from_elem(result, 1) } else { Val::new() }));
            }
        }
        let allocator = site.attrs().any(|attr| matches!(attr, Attr::AllocKind(_)));
        if (allocator || builtin && table::is_library_name(name))
            && (self.frames.len() > 1 || self.usage().differs(name))
        {
            self.w.doubt(Term::TRUE, format!("@{name} is not modelled"));
        }
        Ok(None)
    }

    fn byte_function(&mut self, guide: &mut dyn Guide<'a>, site: Site<'a>, args: &[Lane]) -> Res<Option<Lane>> {
        if site.implied.is_none() {
            return Ok(None);
        }
        // LLVM marks the pointers `noundef` where a length is not zero, and the sides' terms should stay alike.
        let limited = ["strncpy", "stpncpy", "strncat", "strncmp", "memcmp", "bcmp"];
        let stays = limited.contains(&site.name()) && limited.iter().any(|name| self.usage().target_calls(name));
        let mut args = args.to_vec();
        if stays && self.w.t.as_u64(args[2].bits).is_some_and(|length| length > 0) {
            (0..2).for_each(|at| args[at] = self.defined(args[at], "an access through a poison or undef pointer"));
        }
        let args = &args[..];
        match self.inspecting_function(site, args)? {
            None => match self.writing_function(guide, site, args)? {
                None => self.printing_function(guide, site, args),
                result => Ok(result),
            },
            result => Ok(result),
        }
    }

    /// A pointer that a modelled function returns is based on its first argument.
    pub(crate) fn keep_result_promises(&mut self, site: Site<'a>) {
        if matches!(site.inst.ty, llrefine_ir::Type::Ptr(_)) {
            let denied =
                !captures(&site.argument_attrs(0)).ret.provenance || site.result_attrs().has(Attribute::NoAlias);
            self.perhaps_undefined_if(self.w.t.bool(denied), Rule::LibraryResult(site.name().into()), &[]);
        }
    }

    /// A count, as the call's result.
    fn count_result(&mut self, site: Site<'a>, count: Term) -> Lane {
        let bits = self.w.t.resize(count, scalar_width(&self.module.layout, &site.inst.ty), false);
        self.w.number(bits)
    }

    /// The pointer, `offset` bytes on.
    fn advanced(&mut self, pointer: Lane, offset: Term) -> Lane {
        let offset = self.w.t.resize(offset, self.w.t.width(pointer.bits), false);
        Lane { bits: self.w.t.add(pointer.bits, offset), ..pointer }
    }

    fn smaller(&mut self, a: Term, b: Term) -> Term {
        let less = self.w.t.ult(a, b);
        self.w.t.ite(less, a, b)
    }
}
