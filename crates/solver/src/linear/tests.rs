//! Linear arithmetic against the bit-blaster and against planted models, with no help from preprocessing.

use crate::tests::{plant_model, random};
use crate::{Answer, blast};
use llrefine_clock::{Clock, Deadline};
use llrefine_num::Rng;
use llrefine_term::{Term, Terms};
use std::time::Duration;

fn far_off() -> Deadline {
    Clock::SYSTEM.after(Duration::from_secs(600))
}

fn check(t: &mut Terms, query: &[Term]) -> Option<Answer> {
    super::check(t, query, &mut 100_000, far_off())
}

#[test]
fn what_it_refutes_the_bit_blaster_refutes() {
    let mut refuted = 0;
    for seed in 0..3000 {
        let (mut t, mut rng) = (Terms::new(seed % 2 == 0), Rng::new(seed));
        let query = random::query(&mut t, &mut rng, 1 + seed as u32 % 5);
        if let Some(Answer::Unsat) = check(&mut t, &query) {
            let limits = blast::Limits { gates: usize::MAX, work: u64::MAX, sweep: 0, deadline: far_off() };
            assert!(matches!(blast::check(&mut t, &query, limits), Some(Answer::Unsat)), "seed {seed}");
            refuted += 1;
        }
    }
    assert!(refuted > 600, "{refuted}");
}

/// Pinning every term to its value leaves any wrong translation nowhere to hide.
#[test]
fn a_planted_model_is_never_refuted() {
    let mut found = 0;
    for seed in 0..3000 {
        let (mut t, mut rng) = (Terms::new(seed % 4 == 0), Rng::new(seed));
        let mut query = random::query(&mut t, &mut rng, [2, 3, 8, 32, 33, 64, 72, 73, 128][seed as usize % 9]);
        let mut model = plant_model(&mut t, &mut rng, &mut query);
        for term in t.reachable(&query) {
            let value = t.constant(llrefine_term::Evaluator::default().value(&t, &mut model, term));
            query.push(t.eq(term, value));
        }
        match check(&mut t, &query) {
            Some(Answer::Unsat) => panic!("seed {seed}"),
            answer => found += u32::from(answer.is_some()),
        }
    }
    assert!(found > 1500, "{found}");
}

#[test]
fn offsets_within_a_block_compare_as_their_addresses_do() {
    let mut t = Terms::new(false);
    let [base, size, i, j] = ["base", "size", "i", "j"].map(|name| t.var(name, 64));
    let (p, q) = (t.add(base, i), t.add(base, j));
    let (end, by_offset, by_address) = (t.add(base, size), t.ult(i, j), t.ult(p, q));
    let query = [t.ule(base, end), t.ule(i, size), t.ule(j, size), t.ne(by_offset, by_address)];
    assert!(matches!(check(&mut t, &query), Some(Answer::Unsat)));
    assert!(matches!(check(&mut t, &query[1..]), Some(Answer::Sat(_))));
}
