//! The accepted steps are replayed, for the pair that they prove and for others.

use super::*;

fn replays(text: &str, certificate: &Certificate) -> Result<Method, Rejection> {
    let module = parse(text);
    let [source, target] = sides(&module);
    replay(source, target, certificate, &tools()).map(|(theorem, _)| theorem.method())
}

#[test]
fn the_steps_prove_their_own_pair_and_no_wrong_one() {
    let right = loops::pair(&[("add i8 %sum, %i", "add i8 %i, %sum")]);
    let certificate = prove(&right, loops::lockstep()).unwrap();
    assert_eq!(replays(&right, &certificate), Ok(Method::Induction));
    let wrong = loops::pair(&[("add i8 %sum, %i", "sub i8 %sum, %i")]);
    assert!(matches!(replays(&wrong, &certificate), Err(Rejection::Wrong(_))));
}

#[test]
fn different_functions_are_not_identical() {
    let certificate = Certificate::of_identical(Mode::default());
    assert_eq!(replays(&loops::pair(&[]), &certificate), Ok(Method::Identical));
    assert!(matches!(replays(&loops::pair(&[("ret i8 %sum", "ret i8 0")]), &certificate), Err(Rejection::Wrong(_))));
}
