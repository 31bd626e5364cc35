//! Exceptions, as a landing pad sees them. An exception is known by its address, and a type by its name.

use crate::Unknown;
use crate::attr;
use crate::exec::{Exec, Guide, Res};
use crate::memory;
use crate::memory::HANDLE_BITS;
use crate::memory::{BLOCK_BITS, STATIC_BLOCKS};
use crate::value;
use crate::value::{Lane, Val, lane_count, lane_types};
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
        self.promises.selectors.push((thrown, selector));
        let block = self.w.input(Unknown::ExceptionBlock, &[thrown], BLOCK_BITS, STATIC_BLOCKS);
        let pointer = self.w.number(thrown);
        Ok([memory::with_unknown_block(self.w, pointer, block, &self.state.memory.escaped()), self.w.number(selector)]
            .into_iter()
            .collect())
    }

    /// LangRef "resume": it takes up the exception that a landing pad interrupted. A caller that inlines this function
    /// branches on the selector, so it is not known what comes of any other than the pad gave.
    pub(crate) fn resume(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst) -> Res<()> {
        let operand = &inst.operands[0];
        let whole = self.operand(operand)?;
        let Some((&pointer, rest)) = whole.split_first() else {
            return self.unsupported("resuming a value with no exception in it");
        };
        let leaves = attr::Bounds::at_most(Term::TRUE);
        attr::note_capture(self, operand, &whole, attr::Route::Result, attr::Capture::all(), leaves);
        let is_from_a_pad = self.frame().definition(operand).is_some_and(|it| matches!(it.op, Op::LandingPad { .. }));
        for selector in rest.iter().filter(|_| !is_from_a_pad) {
            let is_other = self.is_other_selector(pointer, *selector);
            let operands = [selector.bits, selector.poison, selector.varies];
            attr::perhaps_undefined_if(self, is_other, attr::Rule::Selector, &operands);
        }
        let exception = Val::from_elem(self.w.as_number(pointer), 1);
        self.unwind(guide, inst, Term::TRUE, exception)
    }

    /// Whether a selector is none that a landing pad has given for this exception.
    fn is_other_selector(&mut self, exception: Lane, selector: Lane) -> Term {
        let t = &mut self.w.t;
        let mut is_given = Term::FALSE;
        for (thrown, given) in &self.promises.selectors {
            if t.width(*given) == t.width(selector.bits) && t.width(*thrown) == t.width(exception.bits) {
                let is_for_it = if t.as_const(*given).is_some() { Term::TRUE } else { t.eq(*thrown, exception.bits) };
                let is_same = t.eq(*given, selector.bits);
                let this = t.and(is_for_it, is_same);
                is_given = t.or(is_given, this);
            }
        }
        let is_not_given = t.not(is_given);
        t.any([is_not_given, selector.poison, selector.varies])
    }
}
