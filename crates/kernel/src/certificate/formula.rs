//! Terms as a certificate holds them: a list in which each formula refers to earlier ones by position.

use super::trail::{Place, places_of_steps};
use llrefine_num::Bits;
use llrefine_sem::{Key, Label, Run, Unknown, World};
use llrefine_term::{Arith, Kind, Term};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The widest term that a certificate may ask for.
const WIDEST: u32 = 1 << 17;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Formula {
    /// In decimal.
    Constant {
        value: String,
        width: u32,
    },
    /// The bits of a lane of an instruction's result.
    OfTarget {
        step: Place,
        lane: usize,
    },
    OfSource {
        step: Place,
        lane: usize,
    },
    /// A variable that the encoding has made.
    Variable {
        kind: String,
        numbers: Vec<u32>,
        width: u32,
    },
    /// The variable that stands for some function of other terms.
    VariableOf {
        kind: String,
        terms: Vec<usize>,
        number: u32,
        width: u32,
    },
    Application {
        kind: String,
        numbers: Vec<u32>,
        args: Vec<usize>,
        width: u32,
    },
    Extract {
        low: u32,
        of: usize,
        width: u32,
    },
    Operation {
        operator: String,
        args: Vec<usize>,
        width: u32,
    },
}

const OPERATORS: [(&str, Kind); 26] = [
    ("not", Kind::Not),
    ("and", Kind::And),
    ("or", Kind::Or),
    ("xor", Kind::Xor),
    ("ite", Kind::Ite),
    ("eq", Kind::Eq),
    ("ult", Kind::Ult),
    ("slt", Kind::Slt),
    ("add", Kind::Add),
    ("neg", Kind::Neg),
    ("mul", Kind::Mul),
    ("udiv", Kind::UDiv),
    ("urem", Kind::URem),
    ("sdiv", Kind::SDiv),
    ("srem", Kind::SRem),
    ("shl", Kind::Shl),
    ("lshr", Kind::LShr),
    ("ashr", Kind::AShr),
    ("concat", Kind::Concat),
    ("sext", Kind::SExt),
    ("uaddo", Kind::Overflow { op: Arith::Add, signed: false }),
    ("saddo", Kind::Overflow { op: Arith::Add, signed: true }),
    ("usubo", Kind::Overflow { op: Arith::Sub, signed: false }),
    ("ssubo", Kind::Overflow { op: Arith::Sub, signed: true }),
    ("umulo", Kind::Overflow { op: Arith::Mul, signed: false }),
    ("smulo", Kind::Overflow { op: Arith::Mul, signed: true }),
];

/// An operation on floats is spelled out with its format. A certificate can use only those that the encoding does.
fn operator_name(kind: &Kind) -> String {
    OPERATORS.iter().find(|(_, own)| own == kind).map_or_else(|| format!("{kind:?}"), |(name, _)| (*name).into())
}

fn operator_named(w: &World, name: &str) -> Option<Kind> {
    let listed = OPERATORS.iter().find(|(own, _)| *own == name).map(|(_, kind)| kind.clone());
    let mut used = w.t.terms_from(0).map(|term| &w.t.node(term).kind);
    listed.or_else(|| used.find(|kind| matches!(kind, Kind::Float(..)) && operator_name(kind) == name).cloned())
}

/// Writes terms down.
pub(super) struct Writer<'w> {
    w: &'w World,
    /// The terms that are results of instructions.
    results: FxHashMap<Term, Formula>,
    positions: FxHashMap<Term, usize>,
    pub formulas: Vec<Formula>,
}

impl<'w> Writer<'w> {
    /// Only the first `known` steps of the source are referred to.
    pub fn new(w: &'w World, target: &Run, source: &Run, known: usize) -> Writer<'w> {
        let mut results = FxHashMap::default();
        let mut name = |run: &Run, count: usize, formula: fn(Place, usize) -> Formula| {
            for (step, place) in run.steps.iter().zip(places_of_steps(run)).take(count) {
                for (index, lane) in step.value.iter().enumerate() {
                    results.entry(lane.bits).or_insert_with(|| formula(place.clone(), index));
                }
            }
        };
        name(target, usize::MAX, |step, lane| Formula::OfTarget { step, lane });
        name(source, known, |step, lane| Formula::OfSource { step, lane });
        Writer { w, results, positions: FxHashMap::default(), formulas: Vec::new() }
    }

    /// The position of a term's formula.
    pub fn write(&mut self, term: Term) -> usize {
        if let Some(position) = self.positions.get(&term) {
            return *position;
        }
        let formula = self.formula(term);
        self.formulas.push(formula);
        self.positions.insert(term, self.formulas.len() - 1);
        self.formulas.len() - 1
    }

    fn write_all(&mut self, terms: &[Term]) -> Vec<usize> {
        terms.iter().map(|term| self.write(*term)).collect()
    }

    fn formula(&mut self, term: Term) -> Formula {
        let (node, key) = (self.w.t.node(term), self.w.key_of(term));
        let (width, numbers) = (node.width, self.w.numbers_of(term).to_vec());
        let kind = key.map_or("", |key| key.kind.name()).to_owned();
        match (&node.kind, key.map(|key| &key.label)) {
            (Kind::Const(bits), _) => Formula::Constant { value: bits.to_big().to_string(), width },
            _ if self.results.contains_key(&term) => self.results[&term].clone(),
            (Kind::Var(_), Some(Label::OfTerms(terms, number))) => {
                Formula::VariableOf { kind, terms: self.write_all(terms), number: *number, width }
            }
            (Kind::Var(_), _) => Formula::Variable { kind, numbers, width },
            (Kind::App(_), _) => Formula::Application { kind, numbers, args: self.write_all(&node.args), width },
            (Kind::Extract { low }, _) => Formula::Extract { low: *low, of: self.write(node.args[0]), width },
            (other, _) => {
                Formula::Operation { operator: operator_name(other), args: self.write_all(&node.args), width }
            }
        }
    }
}

/// Makes terms of formulas again.
pub(super) struct Reader<'r, 'a> {
    pub w: &'r mut World,
    pub target: &'r Run<'a>,
    pub source: &'r Run<'a>,
    /// The key of the source's variables for the loop that it is entering. Those alone may not exist yet.
    pub entering: Option<u32>,
}

impl Reader<'_, '_> {
    /// The error says what is amiss, and where.
    pub fn read(&mut self, formulas: &[Formula]) -> Result<Vec<Term>, String> {
        let steps = |run| places_of_steps(run).into_iter().zip(0..).collect::<FxHashMap<Place, usize>>();
        let (steps, mut terms) = ([steps(self.target), steps(self.source)], Vec::new());
        for formula in formulas {
            let term = self.term(formula, &terms, &steps);
            terms.push(term.ok_or_else(|| format!("formula {} means nothing here: {formula:?}", terms.len()))?);
        }
        Ok(terms)
    }

    fn term(&mut self, formula: &Formula, earlier: &[Term], steps: &[FxHashMap<Place, usize>; 2]) -> Option<Term> {
        let all =
            |positions: &[usize]| positions.iter().map(|at| earlier.get(*at).copied()).collect::<Option<Vec<Term>>>();
        let checked = |width: &u32| Some(*width).filter(|width| (1..=WIDEST).contains(width));
        let result = |run: &Run, step: Option<&usize>, lane: usize| Some(run.steps[*step?].value.get(lane)?.bits);
        let w = &mut *self.w;
        let (operator, args, width) = match formula {
            Formula::Constant { value, width } => {
                return Some(w.t.constant(Bits::from_big(checked(width)?, &value.parse::<BigUint>().ok()?)));
            }
            Formula::OfTarget { step, lane } => return result(self.target, steps[0].get(step), *lane),
            Formula::OfSource { step, lane } => return result(self.source, steps[1].get(step), *lane),
            Formula::Variable { kind, numbers, width } => {
                // A variable belongs to the loop instance in which it is made, so a certificate may not make one early.
                let (kind, width) = (kind.parse().ok()?, checked(width)?);
                let is_due = kind == Unknown::Carried && self.entering.is_some_and(|key| numbers.first() == Some(&key));
                let key = Key { kind, label: Label::Numbers(numbers[..].into()), width };
                return if is_due { Some(w.var(kind, numbers, width)) } else { w.existing_var(&key) };
            }
            Formula::VariableOf { kind, terms, number, width } => {
                return Some(w.var_of(kind.parse().ok()?, &all(terms)?, *number, checked(width)?));
            }
            Formula::Application { kind, numbers, args, width } => {
                return Some(w.app(kind.parse().ok()?, numbers, &all(args)?, checked(width)?));
            }
            Formula::Extract { low, of, width } => (Kind::Extract { low: *low }, all(&[*of])?, checked(width)?),
            Formula::Operation { operator, args, width } => (operator_named(w, operator)?, all(args)?, checked(width)?),
        };
        w.t.well_formed(&operator, &args, width).then(|| w.t.make(operator, &args, width))
    }
}
