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
    /// For each shape so far, whether it was chosen as a query, or passed over as too general.
    is_chosen: FxHashMap<String, bool>,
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
        let mut exam = Examination { built_in, z3, is_chosen: FxHashMap::default(), queries: Vec::new() };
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
        self.decide(Query { kind: "query", script }, terms, assertions, universal)
    }

    /// Asks about the most general form of a claim that the built-in methods can prove, or else about the claim itself.
    fn by_shape(&mut self, kind: &'static str, deny: impl Fn(u32) -> Denial) -> Result<(), Rejection> {
        for depth in DEPTHS {
            let mut denial = deny(depth);
            let (query, assertion) =
                (Query { kind, script: smtlib::script(&denial.terms, &[denial.assertion]) }, denial.assertion);
            match self.is_chosen.get(&query.script) {
                Some(true) => return Ok(()),
                Some(false) if denial.is_abstract => continue,
                _ => {}
            }
            let is_deep_enough = !denial.is_abstract
                || denial.is_refuted_by_rewriting()
                || matches!(self.built_in.check(&mut denial.terms, &[assertion], Effort::Glance), Answer::Unsat);
            self.is_chosen.insert(query.script.clone(), is_deep_enough);
            if is_deep_enough {
                return self.decide(query, &mut denial.terms, &[assertion], &[]);
            }
        }
        unreachable!("the last depth keeps every operand")
    }

    /// Keeps a query, unless Z3 is asked and does not find it unsatisfiable.
    fn decide(
        &mut self,
        query: Query,
        terms: &mut Terms,
        assertions: &[Term],
        universal: &[Term],
    ) -> Result<(), Rejection> {
        if self.built_in.is_late() {
            return Err(Rejection::Undecided(TIMEOUT.into()));
        }
        let answer = self.z3.as_mut().map(|z3| {
            let budget = z3.budget(Effort::Full);
            match (assertions, universal) {
                ([assertion], [_, ..]) => z3.solver.check_forall(terms, *assertion, universal, budget),
                _ => z3.solver.confirm(terms, assertions, budget),
            }
        });
        let (kind, script) = (query.kind, &query.script);
        let rejection = match answer {
            None | Some(Answer::Unsat) => {
                self.queries.push(query);
                return Ok(());
            }
            Some(Answer::Sat(_)) => {
                Rejection::Wrong(format!("Z3 contradicts a {kind} that the proof rests on; please report it"))
            }
            Some(Answer::Unknown(why)) => Rejection::Undecided(format!("{why}, in Z3's check of a {kind}")),
        };
        tracing::debug!("{rejection}:\n{script}");
        Err(rejection)
    }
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
