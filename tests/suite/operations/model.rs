//! A form's terms, built once over variables, and the results that they allow for given operands.

use super::forms::{Form, Subject, fields, lanes, width};
use super::llvm::Answer;
use llrefine_ir::StringAttribute;
use llrefine_num::Bits;
use llrefine_sem::pure::{self, Arg, Context, Scalar};
use llrefine_term::{Evaluator, Func, Interpretation, Term, Terms};
use std::collections::BTreeMap;

/// A context that remembers what an operation asked of it.
pub struct Recorder {
    pub terms: Terms,
    pub undefined: Term,
    pub choices: Vec<Term>,
    pub denormal_mode: Option<&'static str>,
    functions: BTreeMap<String, Func>,
}

impl Recorder {
    pub fn new() -> Recorder {
        let (terms, functions) = (Terms::new(true), BTreeMap::new());
        Recorder { terms, undefined: Term::FALSE, choices: Vec::new(), denormal_mode: None, functions }
    }
}

impl Context for Recorder {
    fn terms(&mut self) -> &mut Terms {
        &mut self.terms
    }

    fn undefined_if(&mut self, condition: Term, _: &'static str) {
        self.undefined = self.terms.or(self.undefined, condition);
    }

    fn choose(&mut self, kind: llrefine_sem::Unknown, width: u32, _: &[Term]) -> Term {
        let choice = self.terms.var(kind.name(), width);
        self.choices.push(choice);
        choice
    }

    fn leeway(&mut self, kind: llrefine_sem::Unknown) -> Term {
        self.choose(kind, 1, &[])
    }

    fn rounding_mode(&mut self) -> Term {
        self.terms.zero(3)
    }

    fn opaque(&mut self, name: &str, width: u32, args: &[Term]) -> Term {
        let widths: Vec<u32> = args.iter().map(|&arg| self.terms.width(arg)).collect();
        let function = *self.functions.entry(name.into()).or_insert_with(|| self.terms.func(name, &widths, width));
        self.terms.app(function, args)
    }

    fn assume(&mut self, _: &'static str) {}

    fn function_attribute(&self, key: StringAttribute) -> Option<&str> {
        self.denormal_mode.filter(|_| key == StringAttribute::DenormalFpMath)
    }
}

pub enum Judgement {
    Agrees,
    /// The oracle gave no answer, or the model leaves the result unknown.
    Open,
    Differs(String),
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Undefined,
    Poison,
    Unknown,
    /// All lanes and fields together, the first lowest.
    Value(Bits),
}

pub struct Built {
    recorder: Recorder,
    variables: Vec<Term>,
    result: Scalar,
    field_widths: Vec<u32>,
}

struct World {
    values: BTreeMap<Term, Bits>,
    /// The bits of each unknown result.
    filler: u128,
}

impl Interpretation for World {
    fn var(&mut self, _: &Terms, var: Term) -> Bits {
        self.values[&var].clone()
    }

    fn app(&mut self, terms: &Terms, func: Func, _: &[Bits]) -> Bits {
        Bits::from_u128(terms.func_signature(func).1, self.filler)
    }
}

impl Built {
    pub fn new(form: &Form) -> Built {
        Built::within(Recorder::new(), form)
    }

    pub fn within(mut recorder: Recorder, form: &Form) -> Built {
        let t = &mut recorder.terms;
        let mut variables = Vec::new();
        let mut operands: Vec<Vec<Scalar>> = Vec::new();
        for (ty, constant) in &form.operands {
            let whole = constant.map(|value| t.signed(width(ty), value)).unwrap_or_else(|| t.var("x", width(ty)));
            variables.extend(constant.is_none().then_some(whole));
            let each = width(ty.scalar());
            let lane = |index| Scalar { bits: t.extract(whole, index * each, each), poison: Term::FALSE };
            operands.push((0..lanes(ty)).map(lane).collect());
        }
        let args: Vec<Arg> = form.operands.iter().zip(&operands).map(|((ty, _), lanes)| Arg { ty, lanes }).collect();
        let scalars = match &form.subject {
            Subject::Instruction(op) => pure::instruction(&mut recorder, op, &form.result, &args).map(|one| vec![one]),
            Subject::Call(intrinsic, flags) => intrinsic.apply(&mut recorder, *flags, &form.result, &args),
        };
        let t = &mut recorder.terms;
        let join = |low: Scalar, high: Scalar| Scalar {
            bits: t.concat(high.bits, low.bits),
            poison: t.or(high.poison, low.poison),
        };
        let result = scalars.unwrap_or_else(|why| panic!("{}: {why:?}", form.text)).into_iter().reduce(join).unwrap();
        Built { recorder, variables, result, field_widths: fields(&form.result).iter().map(width).collect() }
    }

    /// Bit `n` of `switches` is the `n`th one-bit choice. Each wider choice is the field of `wish` of its width.
    fn outcome(&self, operands: &[Bits], mut switches: u32, wish: Option<&Bits>) -> Outcome {
        let terms = &self.recorder.terms;
        let mut values: BTreeMap<Term, Bits> = self.variables.iter().copied().zip(operands.iter().cloned()).collect();
        for &choice in &self.recorder.choices {
            let width = terms.width(choice);
            let value = match wish {
                _ if width == 1 => {
                    switches = switches.rotate_right(1);
                    Bits::from_bool(switches >> 31 == 1)
                }
                Some(wish) if terms.var_name(choice) == "exponent" => wish.extract(self.field_widths[0], width),
                Some(wish) if width <= wish.width() => wish.extract(0, width),
                _ => Bits::zero(width),
            };
            values.insert(choice, value);
        }
        let [one, other] = [0, u128::MAX / 3].map(|filler| self.evaluate(World { values: values.clone(), filler }));
        if one == other { one } else { Outcome::Unknown }
    }

    fn evaluate(&self, mut world: World) -> Outcome {
        let (terms, mut evaluator) = (&self.recorder.terms, Evaluator::default());
        if evaluator.holds(terms, &mut world, self.recorder.undefined) {
            Outcome::Undefined
        } else if evaluator.holds(terms, &mut world, self.result.poison) {
            Outcome::Poison
        } else {
            Outcome::Value(evaluator.value(terms, &mut world, self.result.bits))
        }
    }

    /// The outcome for each setting of the one-bit choices, all zeros first.
    pub fn outcomes(&self, operands: &[Bits], wish: Option<&Bits>) -> impl Iterator<Item = Outcome> {
        let switches = self.recorder.choices.iter().filter(|&&choice| self.recorder.terms.width(choice) == 1).count();
        (0..1 << switches).map(move |switches| self.outcome(operands, switches, wish))
    }

    pub fn is_defined(&self, operands: &[Bits]) -> bool {
        let harmless = |outcome| matches!(outcome, Outcome::Value(_) | Outcome::Unknown);
        self.outcomes(operands, None).all(harmless)
    }

    /// Poison must agree both ways. LLVM may fold undefined behaviour to anything.
    pub fn judge(&self, operands: &[Bits], answer: &Answer) -> Judgement {
        let (wish, expected) = match answer {
            Answer::None => return Judgement::Open,
            Answer::Poison => (None, Outcome::Poison),
            Answer::Value(bits) => (Some(bits), Outcome::Value(bits.clone())),
        };
        for outcome in self.outcomes(operands, wish) {
            match outcome {
                Outcome::Unknown => return Judgement::Open,
                Outcome::Undefined if expected != Outcome::Poison => return Judgement::Open,
                Outcome::Undefined => return Judgement::Agrees,
                _ if outcome == expected => return Judgement::Agrees,
                _ => {}
            }
        }
        Judgement::Differs(format!("{:?}", self.outcome(operands, 0, None)))
    }
}
