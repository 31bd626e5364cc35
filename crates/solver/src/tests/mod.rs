//! The back ends against the evaluator and against each other.

mod floats;
mod processes;
pub(super) mod random;

use super::{Answer, Budget, Config, Effort, Solver, TIMEOUT, blast, preprocess};
use llrefine_num::Rng;
use llrefine_term::{Evaluator, Kind, Model, Term, Terms};
use std::time::Duration;

const PATIENT: Budget = Budget { time: Duration::from_secs(120), effort: Effort::Full, clock: crate::Clock::SYSTEM };

fn solver(backend: &str) -> Solver {
    Solver::new(Config { backend: Some(backend.into()), ..Config::default() })
}

/// Panics unless the query is decided.
fn satisfiable(solver: &mut Solver, t: &mut Terms, assertions: &[Term]) -> bool {
    match solver.check(t, assertions, PATIENT) {
        Answer::Unknown(why) => panic!("{why}\n{}", llrefine_term::smtlib::script(t, assertions)),
        answer => matches!(answer, Answer::Sat(_)),
    }
}

fn agrees_with(backend: &str, seeds: std::ops::Range<u64>) {
    let (mut built_in, mut other, mut counts) = (Solver::new(Config::default()), solver(backend), [0, 0]);
    for seed in seeds {
        let (mut t, mut rng) = (Terms::new(seed % 2 == 0), Rng::new(seed));
        let query = random::query(&mut t, &mut rng, [1, 2, 3, 5, 8][seed as usize % 5]);
        let expected = satisfiable(&mut other, &mut t, &query);
        assert_eq!(satisfiable(&mut built_in, &mut t, &query), expected, "seed {seed}");
        let sweep = if seed % 3 == 0 { 0 } else { u64::MAX };
        let limits = blast::Limits { gates: usize::MAX, work: u64::MAX, sweep, deadline: PATIENT.deadline() };
        match blast::check(&mut t, &query, limits) {
            Some(Answer::Sat(_)) if expected => {}
            Some(Answer::Unsat) if !expected => {}
            answer => panic!("seed {seed}: the bit-blaster alone gave {answer:?}"),
        }
        counts[usize::from(expected)] += 1;
    }
    assert!(counts[0] > counts[1] / 8 && counts[1] > counts[0] / 8, "{counts:?}");
}

#[test]
fn agrees_with_z3() {
    agrees_with("z3", 0..400);
}

#[test]
fn agrees_with_solver_processes() {
    agrees_with("cvc5", 1000..1040);
    agrees_with("z3-bin", 2000..2040);
}

#[test]
fn wide_queries_with_a_planted_model_are_never_refuted() {
    let (mut solver, mut found) = (Solver::new(Config::default()), 0);
    for seed in 0..300 {
        let (mut t, mut rng) = (Terms::new(seed % 2 == 0), Rng::new(seed));
        let mut query = random::query(&mut t, &mut rng, [16, 17, 24][seed as usize % 3]);
        plant_model(&mut t, &mut rng, &mut query);
        match solver.check(&mut t, &query, Budget { effort: Effort::Brief, ..PATIENT }) {
            Answer::Unsat => panic!("seed {seed}"),
            Answer::Unknown(why) => assert_eq!(why, TIMEOUT, "seed {seed}"),
            Answer::Sat(_) => found += 1,
        }
    }
    assert!(found > 280, "{found}");
}

/// Negates assertions until a random model satisfies them all.
pub(super) fn plant_model(t: &mut Terms, rng: &mut Rng, query: &mut [Term]) -> Model {
    let mut model = random_model(t, rng, query);
    for assertion in query {
        if !Evaluator::default().holds(t, &mut model, *assertion) {
            *assertion = t.not(*assertion);
        }
    }
    model
}

fn random_model(t: &Terms, rng: &mut Rng, roots: &[Term]) -> Model {
    let vars = t.reachable(roots).into_iter().filter(|&term| matches!(t.node(term).kind, Kind::Var(_)));
    Model { vars: vars.map(|var| (var, rng.edgy(t.width(var)))).collect(), ..Model::default() }
}

#[test]
fn preprocessing_keeps_the_models() {
    for seed in 0..2000 {
        let (mut t, mut rng) = (Terms::new(seed % 2 == 0), Rng::new(seed));
        let query = random::query(&mut t, &mut rng, 2);
        let simplified = preprocess::simplify(&mut t, &query);
        for _ in 0..16 {
            let mut model = random_model(&t, &mut rng, &query);
            let [before, after] = [&query, &simplified].map(|facts| super::model::satisfies(&t, &mut model, facts));
            assert_eq!(before, after, "seed {seed}");
        }
    }
}

#[test]
fn equal_operands_spare_a_wide_product() {
    let mut t = Terms::new(false);
    let [x, y, z] = ["x", "y", "z"].map(|name| t.var(name, 64));
    let (either, both) = (t.or(x, y), t.and(x, y));
    let (same, other) = (t.sub(either, both), t.xor(x, y));
    let (left, right) = (t.mul(same, z), t.mul(z, other));
    let differ = t.ne(left, right);
    let answer = Solver::new(Config::default()).check(&mut t, &[differ], Budget { effort: Effort::Brief, ..PATIENT });
    assert!(matches!(answer, Answer::Unsat), "{answer:?}");
}

#[test]
fn an_early_difference_does_not_spoil_what_follows() {
    let mut t = Terms::new(false);
    let [x, y, z] = ["x", "y", "z"].map(|name| t.var(name, 16));
    let (either, both) = (t.or(x, y), t.and(x, y));
    let mut sides = [t.add(either, both), t.add(x, y)];
    for round in 0..100 {
        sides = sides.map(|side| {
            let amount = t.int(16, 3 + round % 7);
            let shifted = t.lshr(side, amount);
            let mixed = t.xor(side, shifted);
            t.add(mixed, z)
        });
    }
    let differ = t.ne(sides[0], sides[1]);
    let limits = blast::Limits { gates: usize::MAX, work: 1, sweep: 1_000_000, deadline: PATIENT.deadline() };
    assert!(matches!(blast::check(&mut t, &[differ], limits), Some(Answer::Unsat)));
}

/// Asks for two 32-bit factors of the prime 2^61 - 1, which no law and no quick search can rule out.
fn hard_query(t: &mut Terms) -> Term {
    let [x, y] = ["x", "y"].map(|name| {
        let factor = t.var(name, 32);
        t.zext(factor, 64)
    });
    let (product, prime) = (t.mul(x, y), t.int(64, (1 << 61) - 1));
    t.eq(product, prime)
}

#[test]
fn limits_end_in_a_timeout() {
    let limited = |backend: Option<&str>| Config {
        backend: backend.map(Into::into),
        resource_limit: Some(20_000),
        memory_mb: Some(4096),
        ..Config::default()
    };
    for (config, budget) in [
        (Config::default(), Budget { effort: Effort::Glance, ..PATIENT }),
        (Config::default(), Budget { time: Duration::from_millis(50), ..PATIENT }),
        (limited(None), PATIENT),
        (limited(Some("z3")), PATIENT),
    ] {
        let mut t = Terms::new(false);
        let query = hard_query(&mut t);
        let answer = Solver::new(config).check(&mut t, &[query], budget);
        assert!(matches!(&answer, Answer::Unknown(why) if why == TIMEOUT), "{answer:?}");
    }
}

#[test]
fn long_chains_overflow_no_stack() {
    let mut t = Terms::new(true);
    let (first, mut guard) = (t.var("first", 1), Term::TRUE);
    for link in 0..100_000 {
        let c = t.var("c", 1);
        guard = if link % 2 == 0 { t.and(guard, c) } else { t.or(guard, first) };
    }
    assert!(satisfiable(&mut Solver::new(Config::default()), &mut t, &[guard]));
    assert!(satisfiable(&mut solver("z3"), &mut t, &[guard]));
    let glance = Solver::new(Config::default()).check(&mut t, &[guard], Budget { effort: Effort::Glance, ..PATIENT });
    assert!(matches!(glance, Answer::Unknown(_)));
    assert!(llrefine_term::smtlib::script(&t, &[guard]).ends_with("(check-sat)\n"));
}

#[test]
fn quantifiers_range_over_the_named_variables_only() {
    let mut t = Terms::new(true);
    let (x, y) = (t.var("x", 8), t.var("y", 8));
    let (at_least, above) = (t.uge(x, y), t.ugt(x, y));
    let mut solver = Solver::new(Config::default());
    let Answer::Sat(model) = solver.check_forall(&mut t, at_least, &[y], PATIENT) else {
        panic!("255 is the greatest")
    };
    assert!(model.vars[&x].is_ones());
    assert!(matches!(solver.check_forall(&mut t, above, &[y], PATIENT), Answer::Unsat));
}
