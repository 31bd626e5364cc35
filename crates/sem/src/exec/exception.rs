//! Exceptions, as a landing pad sees them. An exception is known by its address, and a type by its name.

use crate::Unknown;
use crate::exec::{Exec, Guide, Res};
use crate::memory;
use crate::memory::HANDLE_BITS;
use crate::memory::{BLOCK_BITS, STATIC_BLOCKS};
use crate::value;
use crate::value::{Val, lane_count, lane_types};
use llrefine_ir::{Inst, Op, Operand, Type, Value};
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    /// The exception that the call with this handle throws.
    pub(crate) fn exception(&mut self, handle: Term) -> Val {
        let address = self.w.input(Unknown::Exception, &[handle], self.w.address_bits, 1 << 12);
        Val::from_elem(self.w.number(address), 1)
    }

    /// Whether an exception is of a type. The null type takes every exception.
    fn is_of_type(&mut self, thrown: Term, ty: &Value) -> Term {
        if *ty == Value::Zero {
            return Term::TRUE;
        }
        let personality = self.frame().function.personality.as_ref().map(|routine| &routine.value);
        let key = self.w.intern(&format!("{ty:?} {personality:?}"));
        let key = self.w.t.int(HANDLE_BITS, u64::from(key));
        self.w.input(Unknown::Catches, &[thrown, key], 1, 0)
    }

    /// LangRef "llvm.eh.typeid.for": positive, and different for each type.
    pub(crate) fn type_id(&mut self, ty: &Value, width: u32) -> Term {
        let key = self.w.intern(&format!("{ty:?}"));
        let first = self.w.input(Unknown::FirstTypeId, &[], 8, 0);
        let first = self.w.t.resize(first, width, false);
        self.w.plus(first, u64::from(key) + 1)
    }

    /// Whether an exception is of none of a filter's types.
    fn breaks_filter(&mut self, thrown: Term, filter: &Operand) -> Res<Term> {
        let allowed: Vec<Term> = match &filter.value {
            Value::Aggregate(types) => types.iter().map(|ty| self.is_of_type(thrown, &ty.value)).collect(),
            _ if lane_count(&filter.ty) == 0 => Vec::new(),
            Value::Zero => vec![Term::TRUE],
            _ => return self.unsupported("a filter that is not a list of types"),
        };
        let allowed = self.w.t.any(allowed);
        Ok(self.w.t.not(allowed))
    }

    /// LangRef "landingpad": entered for a cleanup or a clause that matches. Any other exception may pass it by or
    /// enter it as for a cleanup, since inlining adds the clauses of the caller.
    pub(crate) fn landing_pad(&mut self, guide: &mut dyn Guide<'a>, inst: &Inst, exception: Val) -> Res<Val> {
        let Op::LandingPad { cleanup, filters } = &inst.op else { unreachable!("called for a landingpad") };
        let usual = matches!(&inst.ty, Type::Struct(body) if matches!(body.fields[..], [Type::Ptr(0), Type::Int(_)]));
        let Some(&Type::Int(width)) = lane_types(&inst.ty).last().copied().filter(|_| usual) else {
            return self.unsupported(format!("a landingpad of type `{}`", inst.ty));
        };
        let thrown = exception[0].bits;
        let (mut entered, mut selector) = (self.w.t.bool(*cleanup), self.w.t.zero(width));
        for (clause, filter) in inst.operands.iter().zip(filters).rev() {
            let (matches, id) = match filter {
                true => (self.breaks_filter(thrown, clause)?, self.w.t.ones(width)),
                false => (self.is_of_type(thrown, &clause.value), self.type_id(&clause.value, width)),
            };
            entered = self.w.t.or(entered, matches);
            selector = self.w.t.ite(matches, id, selector);
        }
        if entered != Term::TRUE {
            let anyway = value::choose_or(self.w, Unknown::EntersLandingPad, 1, &[thrown], 1);
            entered = self.w.t.or(entered, anyway);
        }
        let passes = self.w.t.not(entered);
        self.unwind(guide, inst, passes, exception)?;
        self.continue_if(entered);
        let block = self.w.input(Unknown::ExceptionBlock, &[thrown], BLOCK_BITS, STATIC_BLOCKS);
        let pointer = self.w.number(thrown);
        Ok([memory::with_unknown_block(self.w, pointer, block, &self.state.memory.escaped()), self.w.number(selector)]
            .into_iter()
            .collect())
    }
}
