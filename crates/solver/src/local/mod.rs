//! Local search for a model, in machine words. Most queries have one, a few changes away from plain values.
//!
//! Each move takes an assertion that fails, works out from the top down what one of its inputs should be for it to
//! hold, and changes that input (Niemetz, Preiner and Biere, 2016). It only proposes: the evaluator confirms.

mod inverse;
mod tape;

use super::{Answer, model};
use llrefine_num::Rng;
use llrefine_term::{Kind, Term, Terms};
use tape::Tape;

/// The most operations that one move passes through.
const FUEL: u32 = 120;

struct Search {
    tape: Tape,
    rng: Rng,
    fuel: u32,
}

/// `Sat`; `None` when the work runs out, or a term is wider than a machine word.
pub fn check(terms: &Terms, assertions: &[Term], work: u64) -> Option<Answer> {
    let mut search = Search { tape: Tape::new(terms, assertions)?, rng: Rng::new(work), fuel: 0 };
    let mut failing = search.tape.failing();
    while !failing.is_empty() {
        (search.tape.work < work).then_some(())?;
        let root = failing[search.below(failing.len())];
        search.fuel = FUEL;
        search.want(root, 1);
        search.tape.update();
        let now = search.tape.failing();
        // The more a move breaks, the less often it is kept.
        if search.rng.below(1 + 3 * now.len().saturating_sub(failing.len()) as u64) == 0 {
            failing = now;
            search.tape.keep();
        } else {
            search.tape.undo();
        }
    }
    let mut model = model::from_values(terms, search.tape.unknowns());
    model::satisfies(terms, &mut model, assertions).then_some(Answer::Sat(model))
}

impl Search {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound as u64) as usize
    }

    /// Changes inputs so that step `at` may come to have `target` for its value.
    fn want(&mut self, at: usize, target: u64) {
        if self.tape.values[at] == target || self.fuel == 0 {
            return;
        }
        self.fuel -= 1;
        self.tape.work += 3;
        let step = &self.tape.steps[at];
        let (args, width) = (step.args.clone(), step.width);
        match step.kind {
            Kind::Const(_) => {}
            Kind::Var(_) => self.tape.set(at, target),
            Kind::App(_) => self.want_of_function(at, target),
            Kind::Ite => self.want_of_choice([args[0], args[1], args[2]], target),
            Kind::Concat => {
                let low = self.tape.steps[args[1]].width;
                self.want(args[0], target >> low);
                self.want(args[1], target & tape::mask(low));
            }
            Kind::And | Kind::Or if width == 1 => {
                let both = (step.kind == Kind::And) == (target == 1);
                let first = self.below(2);
                self.want(args[first], target);
                if both {
                    self.want(args[1 - first], target);
                }
            }
            _ => {
                if let Some((arg, value)) = inverse::choose(&mut self.tape, &mut self.rng, at, target) {
                    self.want(arg, value);
                }
            }
        }
    }

    /// An application that has the arguments of an earlier one either changes with it, or parts from it.
    fn want_of_function(&mut self, at: usize, target: u64) {
        let Some(twin) = self.tape.twin(at) else { return self.tape.set(at, target) };
        let (ours, theirs) = (&self.tape.steps[at].args, &self.tape.steps[twin].args);
        let pairs = ours.iter().zip(theirs).filter(|(a, b)| a != b).flat_map(|(&a, &b)| [a, b]);
        let movable: Vec<usize> = pairs.filter(|&arg| !self.tape.steps[arg].is_constant()).collect();
        if movable.is_empty() || self.below(2) == 0 {
            return self.tape.set(twin, target);
        }
        let arg = movable[self.below(movable.len())];
        let elsewhere = self.tape.values[arg].wrapping_add(1 + self.rng.below(1024));
        let elsewhere = self.tape.steps[arg].fit(elsewhere);
        self.tape.set(at, target);
        self.want(arg, elsewhere);
    }

    fn want_of_choice(&mut self, [condition, yes, no]: [usize; 3], target: u64) {
        let holds = self.tape.values[condition];
        let (taken, other) = if holds == 1 { (yes, no) } else { (no, yes) };
        let odds =
            if self.tape.values[other] == target { 6 } else { 2 * usize::from(self.tape.steps[other].admits(target)) };
        if self.tape.steps[taken].admits(target) && self.below(8) >= odds {
            return self.want(taken, target);
        }
        self.want(condition, 1 - holds);
        if self.tape.steps[other].admits(target) {
            self.want(other, target);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_inverts_a_product_to_find_the_only_model() {
        let mut t = Terms::new(true);
        let (x, factor, wanted) = (t.var("x", 64), t.int(64, 0x9e37_79b9_7f4a_7c15), t.int(64, 12345));
        let (product, y) = (t.mul(x, factor), t.var("y", 64));
        let query = [t.eq(product, y), t.ule(y, wanted), t.ule(wanted, y)];
        assert!(matches!(check(&t, &query, 8_000), Some(Answer::Sat(_))));
    }

    #[test]
    fn it_gives_equal_arguments_equal_results() {
        let mut t = Terms::new(true);
        let (f, [x, y]) = (t.func("f", &[8], 8), ["x", "y"].map(|name| t.var(name, 8)));
        let (of_x, of_y) = (t.app(f, &[x]), t.app(f, &[y]));
        let (differ, same) = (t.ult(of_x, of_y), t.eq(x, y));
        assert!(matches!(check(&t, &[differ], 8_000), Some(Answer::Sat(_))));
        assert!(check(&t, &[differ, same], 8_000).is_none());
    }
}
