//! The SAT solver against brute force, and on formulas whose answer is known by construction.

use super::{Lit, Sat};
use llrefine_clock::Clock;
use llrefine_num::Rng;
use std::time::Duration;

fn solve(sat: &mut Sat, assumptions: &[Lit]) -> bool {
    sat.solve(assumptions, &mut { u64::MAX }, Clock::SYSTEM.after(Duration::from_secs(600))).unwrap()
}

fn with_variables(rng: &mut Rng, count: u64) -> Sat {
    let mut sat = Sat::new();
    (0..count).for_each(|_| _ = sat.variable(rng.below(2) == 0));
    sat
}

fn random_lits(rng: &mut Rng, vars: u64, count: u64) -> Vec<Lit> {
    (0..count).map(|_| Lit::new(rng.below(vars) as usize, rng.below(2) == 0)).collect()
}

#[test]
fn agrees_with_brute_force_as_clauses_are_added() {
    let holds = |assignment: u32, lit: &Lit| (assignment >> lit.var() & 1 == 1) == lit.is_positive();
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let (mut sat, mut models) = (with_variables(&mut rng, 10), Vec::from_iter(0..1 << 10));
        while !models.is_empty() {
            let (length, assumed) = (2 + rng.below(3), rng.below(3));
            let (clause, assumptions) = (random_lits(&mut rng, 10, length), random_lits(&mut rng, 10, assumed));
            sat.add(&clause);
            models.retain(|&model| clause.iter().any(|lit| holds(model, lit)));
            let allowed = |model: u32| assumptions.iter().all(|lit| holds(model, lit));
            if solve(&mut sat, &assumptions) {
                let found = (0..10).map(|var| u32::from(sat.value(Lit::new(var, true))) << var).sum();
                assert!(models.contains(&found) && allowed(found), "seed {seed}");
            } else {
                assert!(!models.iter().any(|&model| allowed(model)), "seed {seed}");
            }
        }
    }
}

/// A wrongly learnt clause would soon exclude the planted model, which is close to being the only one.
#[test]
fn a_planted_model_survives_learning_and_reduction() {
    let mut reductions = 0;
    for seed in 0..8 {
        let mut rng = Rng::new(seed);
        let (mut sat, planted) = (with_variables(&mut rng, 200), rng.bits(200));
        let is_true = |lit: &Lit| planted.bit(lit.var() as u32) == lit.is_positive();
        let mixed = |clause: &Vec<Lit>| clause.iter().any(is_true) && !clause.iter().all(is_true);
        std::iter::repeat_with(|| random_lits(&mut rng, 200, 3))
            .filter(mixed)
            .take(900)
            .for_each(|clause| sat.add(&clause));
        assert!(solve(&mut sat, &[]), "seed {seed}");
        assert!(sat.store.all().all(|clause| sat.store.lits(clause).iter().any(is_true)), "seed {seed}");
        reductions += sat.conflicts / 1000;
    }
    assert!(reductions > 0);
}
