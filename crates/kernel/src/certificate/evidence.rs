//! What a replay took from the rewriter and the built-in solver, as queries that Z3 decides again.
//!
//! A rewrite is asked about with variables for its deeper operands, so that all rewrites of one shape are one query.
//! That asks more than is needed, so the choice of how deep to look is not trusted.

use super::Rejection;
use crate::goal::Tools;
use crate::prover::Prover;
use llrefine_solver::{Answer, Config, Effort, TIMEOUT};
use llrefine_term::{Claim, Denial, Term, Terms, smtlib};
use rustc_hash::FxHashMap;

/// How many levels of a rewrite's operands are kept, try after try.
const DEPTHS: [u32; 10] = [0, 1, 2, 3, 4, 6, 10, 20, 60, u32::MAX];

/// The claims of each encoding, with its arena.
#[derive(Default)]
pub struct Evidence(Vec<(Vec<Claim>, Terms)>);

/// A script in SMT-LIB that stands alone, and whose answer must be `unsat`.
pub struct Query {
    /// `query`, `rewrite` or `bounds`.
    pub kind: &'static str,
    pub script: String,
}

struct Examination {
    /// It only picks among the depths.
    built_in: Prover,
    z3: Option<Prover>,
    /// For each shape so far, whether it holds.
    shapes: FxHashMap<String, bool>,
    queries: Vec<Query>,
}

impl Evidence {
    pub(crate) fn of(mut terms: Terms) -> Evidence {
        Evidence(vec![(terms.take_claims(), terms)])
    }

    pub(crate) fn extend(&mut self, more: Evidence) {
        self.0.extend(more.0);
    }

    /// The queries, none of them decided.
    pub fn queries(self, tools: &Tools) -> Result<Vec<Query>, Rejection> {
        self.examine(tools, None)
    }

    /// The queries, each of which Z3 has found unsatisfiable.
    pub fn confirm(self, tools: &Tools) -> Result<Vec<Query>, Rejection> {
        let z3 = Config { backend: Some("z3".into()), ..tools.solver.clone() };
        self.examine(tools, Some(Tools { solver: z3, ..tools.clone() }.prover()))
    }

    fn examine(self, tools: &Tools, z3: Option<Prover>) -> Result<Vec<Query>, Rejection> {
        let built_in = Tools { solver: Config::default(), ..tools.clone() }.prover();
        let mut exam = Examination { built_in, z3, shapes: FxHashMap::default(), queries: Vec::new() };
        for (claims, mut terms) in self.0 {
            claims.iter().try_for_each(|claim| exam.claim(&mut terms, claim))?;
        }
        Ok(exam.queries)
    }
}

impl Examination {
    fn claim(&mut self, terms: &mut Terms, claim: &Claim) -> Result<(), Rejection> {
        match claim {
            Claim::Unsat { assertions, universal } => self.query(terms, assertions, universal),
            Claim::Rewrite { asked, result } => {
                self.by_shape("rewrite", |depth| terms.deny_rewrite(asked, *result, depth))
            }
            Claim::Bounds { term, least, most } => {
                self.by_shape("bounds", |depth| terms.deny_bounds(*term, (least, most), depth))
            }
        }
    }

    fn query(&mut self, terms: &mut Terms, assertions: &[Term], universal: &[Term]) -> Result<(), Rejection> {
        let script = match universal {
            [] => smtlib::script(terms, assertions),
            _ => smtlib::for_z3(terms, assertions, universal).text + "(check-sat)\n",
        };
        let query = Query { kind: "query", script };
        if !self.z3_agrees(&query, terms, assertions, universal)? {
            return Err(contradicted(&query));
        }
        self.queries.push(query);
        Ok(())
    }

    fn by_shape(&mut self, kind: &'static str, deny: impl Fn(u32) -> Denial) -> Result<(), Rejection> {
        for depth in DEPTHS {
            let Denial { mut terms, assertion, is_abstract } = deny(depth);
            let query = Query { kind, script: smtlib::script(&terms, &[assertion]) };
            let is_new = !self.shapes.contains_key(&query.script);
            if is_new {
                let is_too_general = is_abstract
                    && matches!(self.built_in.check(&mut terms, &[assertion], Effort::Glance), Answer::Sat(_));
                let holds = !is_too_general && self.z3_agrees(&query, &mut terms, &[assertion], &[])?;
                self.shapes.insert(query.script.clone(), holds);
            }
            if self.shapes[&query.script] {
                self.queries.extend(is_new.then_some(query));
                return Ok(());
            }
            if !is_abstract {
                return Err(contradicted(&query));
            }
        }
        unreachable!("the last depth keeps every operand")
    }

    /// True also where Z3 is not to be asked.
    fn z3_agrees(
        &mut self,
        query: &Query,
        terms: &mut Terms,
        assertions: &[Term],
        universal: &[Term],
    ) -> Result<bool, Rejection> {
        if self.built_in.is_late() {
            return Err(Rejection::Undecided(TIMEOUT.into()));
        }
        let Some(z3) = &mut self.z3 else { return Ok(true) };
        let budget = z3.budget(Effort::Full);
        let answer = match (assertions, universal) {
            ([assertion], [_, ..]) => z3.solver.check_forall(terms, *assertion, universal, budget),
            _ => z3.solver.check(terms, assertions, budget),
        };
        match answer {
            Answer::Unsat => Ok(true),
            Answer::Sat(_) => Ok(false),
            Answer::Unknown(why) => {
                tracing::debug!("Z3 did not decide:\n{}", query.script);
                Err(Rejection::Undecided(format!("{why}, in Z3's check of a {}", query.kind)))
            }
        }
    }
}

fn contradicted(query: &Query) -> Rejection {
    tracing::debug!("Z3 satisfied:\n{}", query.script);
    Rejection::Wrong(format!("Z3 contradicts a {} that the proof rests on; please report it", query.kind))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::tools;
    use llrefine_term::{Kind, Node};

    /// The evidence that `(x + y) - y` is `x`, with one more claim on `x` and `y` planted in it.
    fn with_claim(claim: impl FnOnce(&mut Terms, Term, Term) -> Claim) -> Result<usize, Rejection> {
        let mut t = Terms::new(true);
        t.start_journal();
        let (x, y) = (t.var("x", 32), t.var("y", 32));
        let sum = t.add(x, y);
        assert_eq!(t.sub(sum, y), x);
        let claim = claim(&mut t, x, y);
        t.note(|| claim);
        Evidence::of(t).confirm(&tools()).map(|queries| queries.len())
    }

    /// That `(x * factor) / factor` was rewritten to `x`.
    fn cancelled(t: &mut Terms, x: Term, factor: u64) -> Claim {
        let factor = t.constant(llrefine_num::Bits::new(32, factor));
        let product = t.mul(x, factor);
        Claim::Rewrite { asked: Node { kind: Kind::UDiv, args: [product, factor][..].into(), width: 32 }, result: x }
    }

    fn is_contradicted(result: Result<usize, Rejection>) -> bool {
        matches!(result, Err(Rejection::Wrong(why)) if why.starts_with("Z3 contradicts"))
    }

    #[test]
    fn a_wrong_rewrite_rule_is_caught() {
        assert!(with_claim(|t, x, _| cancelled(t, x, 1)).is_ok_and(|queries| queries >= 2));
        assert!(is_contradicted(with_claim(|t, x, _| cancelled(t, x, 2))));
    }

    #[test]
    fn a_wrong_answer_of_the_solver_is_caught() {
        let unsat = |assertions| Claim::Unsat { assertions, universal: Vec::new() };
        assert!(with_claim(|t, x, y| unsat(vec![t.ult(x, y), t.ult(y, x)])).is_ok());
        assert!(is_contradicted(with_claim(|t, x, y| unsat(vec![t.ult(x, y), t.slt(y, x)]))));
    }

    #[test]
    fn wrong_bounds_are_caught() {
        let [least, most] = [0, 7].map(|bound| llrefine_num::Bits::new(32, bound));
        assert!(is_contradicted(with_claim(|_, term, _| Claim::Bounds { term, least, most })));
    }
}
