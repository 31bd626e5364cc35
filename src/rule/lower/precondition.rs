//! Preconditions.
//!
//! About constants a predicate is exact. About a value it stands for one of LLVM's analyses, which promises less:
//! - It holds for every reading of undef. So does `llvm.assume`, which is undefined if any reading is false.
//! - It says nothing of poison, whereas `llvm.assume` would rule poison out. So the value gets a *guard*, an argument
//!   that makes it poison on both sides and lets each predicate about it pass.
//! - It may fail to see what is true, so its negation promises nothing.

use super::constant::{boolean, integer, least};
use super::{Value, Writer};
use crate::rule::cases::{Case, Values};
use crate::rule::syntax::{Expr, Function, Kind, Predicate, Rule};
use crate::rule::typing::{bits, struct_of};
use llrefine_ir::BinaryOp::{self, *};
use llrefine_ir::span::Span;
use llrefine_ir::{IntPredicate, Type};
use num_bigint::BigInt;
use std::collections::{BTreeMap, BTreeSet};

/// How the answer to `computeKnownZeroBits(%x)` is named.
pub(super) fn question(expr: &Expr) -> String {
    let function = match expr.kind {
        Kind::Number(Function::KnownZero) => "computeKnownZeroBits",
        Kind::Number(Function::KnownOne) => "computeKnownOneBits",
        _ => "ComputeNumSignBits",
    };
    format!("{function}({})", expr.analysed().unwrap_or_default())
}

/// One expression for each question that the rule asks an analysis.
pub(super) fn questions(rule: &Rule) -> BTreeMap<String, &Expr> {
    let asked = rule.expressions().flat_map(Expr::evaluated).filter(|expr| expr.analysed().is_some());
    asked.map(|expr| (question(expr), expr)).collect()
}

/// The clauses, and the questions, whose answers are assumed to be truthful.
pub(super) fn assumptions(rule: &Rule) -> Vec<&Expr> {
    rule.clauses.iter().chain(questions(rule).into_values()).collect()
}

fn subjects(assumption: &Expr) -> Vec<&str> {
    assumption.values().into_iter().filter_map(Expr::value).chain(assumption.analysed()).collect()
}

/// The values that the precondition speaks of.
pub fn analysed_values(rule: &Rule) -> BTreeSet<&str> {
    assumptions(rule).into_iter().flat_map(subjects).collect()
}

impl Writer<'_> {
    /// An assumption is made as early as can be, ahead of any call that may not return.
    pub(super) fn assume_what_is_ready(&mut self, assumptions: &mut Vec<&Expr>) {
        let is_ready = |assumption: &&Expr| subjects(assumption).iter().all(|name| self.seen.contains_key(*name));
        let ready: Vec<_>;
        (ready, *assumptions) = assumptions.iter().partition(|assumption| is_ready(assumption));
        for assumption in ready {
            let is_clause = assumption.analysed().is_none();
            self.span = if is_clause { assumption.span } else { Span::default() };
            let holds = if is_clause { self.condition(assumption, true) } else { self.truthful(assumption) };
            if holds.text != "true" {
                self.assume(holds);
            }
        }
    }

    /// A constant that is one number is written as that, and its argument stays only to show in a counterexample.
    pub(super) fn confine(&mut self, case: &Case, is_source: bool) {
        self.span = Span::default();
        let constant = self.seen[case.constant].clone();
        let (predicate, number) = match &case.values {
            Values::Only(number) => {
                self.seen.insert(case.constant.into(), integer(&constant.ty, number.clone()));
                (IntPredicate::Eq, number.clone())
            }
            Values::AtLeast(least) => (IntPredicate::Uge, BigInt::from(*least)),
        };
        if is_source {
            let holds = self.compare_to(predicate, &constant, number);
            self.assume(holds);
        }
    }

    pub(super) fn assume(&mut self, condition: Value) {
        self.intrinsic("assume", Type::Void, &[condition]);
    }

    /// Whether the compiler may find that `expr` is `wanted`.
    fn condition(&mut self, expr: &Expr, wanted: bool) -> Value {
        let Kind::Condition(predicate) = expr.kind else { return boolean(expr.kind == Kind::Bool(wanted)) };
        match predicate {
            Predicate::Not => self.condition(&expr.args[0], !wanted),
            Predicate::And | Predicate::Or => {
                let (left, right) = (self.condition(&expr.args[0], wanted), self.condition(&expr.args[1], wanted));
                self.binary(if (predicate == Predicate::And) == wanted { And } else { Or }, &left, &right)
            }
            Predicate::OneUse | Predicate::IsConstant => boolean(true),
            _ if !wanted && !matches!(predicate, Predicate::Compare(_)) && !expr.values().is_empty() => boolean(true),
            _ => {
                self.divisors = Some(vec![]);
                let mut holds = self.predicate(predicate, &expr.args);
                if !wanted {
                    holds = self.binary(Xor, &holds, &boolean(true));
                }
                let divisors = self.divisors.take().unwrap_or_default();
                let holds = divisors.iter().fold(holds, |holds, nonzero| self.binary(And, &holds, nonzero));
                self.unless_poison(expr, holds)
            }
        }
    }

    fn unless_poison(&mut self, expr: &Expr, holds: Value) -> Value {
        let guards = subjects(expr).into_iter().filter_map(|name| self.guards.get(name));
        let guards: Vec<_> = guards.map(|(guard, _)| guard.clone()).collect();
        guards.iter().fold(holds, |holds, guard| self.select(guard, &boolean(true), &holds))
    }

    fn predicate(&mut self, predicate: Predicate, args: &[Expr]) -> Value {
        use IntPredicate::{Eq, Ne, Ule};
        let reads_twice = |at: usize| {
            matches!(
                (predicate, at),
                (Predicate::ShiftedMask | Predicate::Mask, _) | (Predicate::NoShiftOverflow(_), 1)
            )
        };
        let read = |(at, arg)| if reads_twice(at) { self.fixed(arg) } else { self.number(arg) };
        let args: Vec<_> = args.iter().enumerate().map(read).collect();
        let (x, y) = (&args[0], &args[args.len() - 1]);
        match predicate {
            Predicate::Compare(predicate) => self.compare(predicate, x, y),
            Predicate::Sign(predicate) => self.compare_to(predicate, x, 0),
            Predicate::SignBit => self.compare(Eq, x, &least(&x.ty)),
            Predicate::PowerOf2 | Predicate::PowerOf2OrZero => {
                let ones = self.count("ctpop", x);
                self.compare_to(if predicate == Predicate::PowerOf2 { Eq } else { Ule }, &ones, 1)
            }
            Predicate::MaskedValueIsZero => self.disjoint(x, y),
            Predicate::Mask | Predicate::ShiftedMask => {
                let mut filled = x.clone();
                if predicate == Predicate::ShiftedMask {
                    let below = self.binary(Add, x, &integer(&x.ty, -1));
                    filled = self.binary(Or, x, &below);
                }
                let carried = self.binary(Add, &filled, &integer(&x.ty, 1));
                let (one_run, nonzero) = (self.disjoint(&filled, &carried), self.compare_to(Ne, x, 0));
                self.binary(And, &one_run, &nonzero)
            }
            Predicate::NoOverflow(name) => {
                let both = self.intrinsic(name, struct_of(vec![x.ty.clone(), Type::Int(1)]), &args);
                let overflows = self.emit(Type::Int(1), format!("extractvalue {both}, 1"));
                self.binary(Xor, &overflows, &boolean(true))
            }
            Predicate::FloatClass(mask) => {
                self.intrinsic("is.fpclass", Type::Int(1), &[x.clone(), integer(&Type::Int(32), mask)])
            }
            Predicate::NoShiftOverflow(back) => self.shifts_back(back, x, y),
            Predicate::And | Predicate::Or | Predicate::Not | Predicate::OneUse | Predicate::IsConstant => {
                unreachable!("`condition` takes these")
            }
        }
    }

    fn disjoint(&mut self, x: &Value, y: &Value) -> Value {
        let common = self.binary(And, x, y);
        self.compare_to(IntPredicate::Eq, &common, 0)
    }

    /// Whether `x << amount` loses nothing that the shift `back` would not restore. It reads `x` once.
    fn shifts_back(&mut self, back: BinaryOp, x: &Value, amount: &Value) -> Value {
        let in_range = self.compare_to(IntPredicate::Ule, amount, bits(&x.ty) - 1);
        let mut biased = x.clone();
        if back == AShr {
            let bias = self.binary(LShr, &least(&x.ty), amount);
            biased = self.binary(Add, x, &bias);
        }
        let most = self.binary(LShr, &integer(&x.ty, -1), amount);
        let fits = self.compare(IntPredicate::Ule, &biased, &most);
        self.select(&in_range, &fits, &boolean(false))
    }

    /// Whether an analysis may give the answer that it has to the question `expr`.
    fn truthful(&mut self, expr: &Expr) -> Value {
        let (answer, mut x) = (self.seen[&question(expr)].clone(), self.number(&expr.args[0]));
        let holds = if expr.kind == Kind::Number(Function::SignBits) {
            let more = self.binary(Add, &answer, &integer(&answer.ty, -1));
            let in_range = self.compare_to(IntPredicate::Ule, &more, bits(&answer.ty) - 1);
            self.assume(in_range);
            self.shifts_back(AShr, &x, &more)
        } else {
            if expr.kind == Kind::Number(Function::KnownOne) {
                x = self.binary(Xor, &x, &integer(&x.ty, -1));
            }
            self.disjoint(&answer, &x)
        };
        self.unless_poison(expr, holds)
    }
}
