//! Turns the values that a back end found into a [`Model`], and checks models by evaluation.

use llrefine_num::Bits;
use llrefine_term::{Evaluator, Kind, Model, Term, Terms};

/// The model in which these variables and applications, listed arguments first, have these values.
pub fn from_values(terms: &Terms, values: Vec<(Term, Bits)>) -> Model {
    let (mut model, mut evaluator) = (Model::default(), Evaluator::default());
    for (term, value) in values {
        let node = terms.node(term);
        if let Kind::App(func) = node.kind {
            let args = node.args.iter().map(|&arg| evaluator.value(terms, &mut model, arg)).collect();
            model.apps.entry((func, args)).or_insert(value);
        } else {
            model.vars.insert(term, value);
        }
    }
    model
}

pub fn satisfies(terms: &Terms, model: &mut Model, assertions: &[Term]) -> bool {
    let mut evaluator = Evaluator::default();
    assertions.iter().all(|&assertion| evaluator.holds(terms, model, assertion))
}
