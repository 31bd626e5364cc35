//! The circuits against the evaluator, and the lemmas against the circuits.

use super::candidate::Candidate;
use super::encode::Encoder;
use super::lemmas;
use crate::tests::random;
use llrefine_num::Rng;
use llrefine_term::{Evaluator, Model, Node, Term, Terms};

/// A variable, a constant or an extended variable, since circuits specialise on the constant bits.
fn operand(t: &mut Terms, rng: &mut Rng, width: u32, shape: u32) -> Term {
    let narrow = t.var("narrow", 1 + rng.below(width.into()) as u32);
    match shape {
        0 => t.var("whole", width),
        1 => t.constant(if rng.below(2) == 0 { rng.edgy(width) } else { rng.bits(width) }),
        _ => t.resize(narrow, width, rng.below(3) == 0),
    }
}

fn check_operation(t: &mut Terms, rng: &mut Rng, node: Node) {
    let mut encoder = Encoder::new(usize::MAX);
    let [a, b] = [0, 1].map(|index| encoder.encode(t, node.args[index]).ok().unwrap().to_vec());
    let result = encoder.exact(&node).ok().unwrap();
    let lemmas = lemmas::cheap(&mut encoder.gates, &node.kind, &a, &b, &result);
    let term = t.make(node.kind.clone(), &node.args, node.width);
    for values in [encoder.gates.samples(), &encoder.gates.simulate(|_| rng.next())] {
        for (condition, consequence) in &lemmas {
            assert_eq!(condition.read(values) & !consequence.read(values), 0, "a lemma of {}", t.show(term, 3));
        }
        for sample in 0..64 {
            let mut model: Model = Candidate { encoder: &encoder, values, sample }.model(t, &[]);
            let expected = Evaluator::default().value(t, &mut model, term);
            let agrees = (0..).zip(&result).all(|(i, wire)| (wire.read(values) >> sample & 1 == 1) == expected.bit(i));
            assert!(agrees, "{} on {:?}", t.show(term, 3), model.vars);
        }
    }
}

#[test]
fn circuits_and_lemmas_match_the_evaluator() {
    let mut rng = Rng::new(1);
    for (width, trials) in [(1, 9), (2, 18), (3, 36), (4, 36), (5, 36), (8, 36), (13, 18), (32, 9), (65, 9)] {
        for (kind, result_width) in random::binary_operations(width) {
            for trial in 0..trials {
                let mut t = Terms::new(false);
                let args = [trial % 3, trial / 3 % 3].map(|shape| operand(&mut t, &mut rng, width, shape));
                check_operation(
                    &mut t,
                    &mut rng,
                    Node { kind: kind.clone(), args: args[..].into(), width: result_width },
                );
            }
        }
    }
}
