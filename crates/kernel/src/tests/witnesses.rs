//! Terms for the source's choices, and the inputs that an unrolling leaves out.

use super::*;
use llrefine_sem::{Sampler, Threads};

const DEPTHS: Depths = Depths { source: 2, target: 1, steps: 1000 };

fn unrolled(module: &Module, inputs: Inputs) -> Unrolled<'_> {
    Unrolled::encode(&goal(module), Encoding::default(), inputs, DEPTHS, &tools()).unwrap()
}

/// Whether giving every choice of the source one term proves the pair, for some term of the encoding.
fn some_witness_proves(text: &str) -> bool {
    let module = parse(text);
    let mut u = unrolled(&module, Inputs::All);
    // A second witness would make these copies of what the target's caller reads.
    u.copies(1);
    let choices = u.world().choices.open.clone();
    assert!(!choices.is_empty());
    let terms: Vec<_> = u.world().t.terms_from(0).filter(|term| u.world().t.width(*term) == 8).collect();
    terms.into_iter().any(|term| {
        let witnesses = [Witness(choices.iter().map(|_| term).collect())];
        matches!(u.attack(&witnesses, Aim::Prove, Effort::Full), Attack::Proved(Shown::Theorem(_)))
    })
}

#[test]
fn a_fixed_choice_may_follow_an_argument_and_not_a_reading_of_undef() {
    let source = "define i8 @src(i8 noundef %x) {\n %f = freeze i8 poison\n ret i8 %f\n}\n";
    assert!(some_witness_proves(&with_target(source, &[("ret i8 %f", "ret i8 %x")])));
    assert!(!some_witness_proves(&with_target(source, &[("ret i8 %f", "ret i8 undef")])));
}

#[test]
fn a_reading_of_an_input_is_one_of_its_members() {
    let source = "define i8 @src(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}\n";
    assert!(some_witness_proves(&with_target(source, &[("mul i8 %x, 2", "shl i8 %x, 1")])));
    assert!(!some_witness_proves(&with_target(source, &[("mul i8 %x, 2", "add i8 %x, %x")])));
}

#[test]
fn some_of_the_inputs_give_no_theorem() {
    let module = parse(&with_target("define i8 @src(i8 noundef %x) {\n ret i8 %x\n}\n", &[]));
    let shown = |inputs| match unrolled(&module, inputs).attack(&[Witness(Vec::new())], Aim::Prove, Effort::Full) {
        Attack::Proved(shown) => shown,
        _ => panic!("a function does not refine itself"),
    };
    assert!(matches!(shown(Inputs::All), Shown::Theorem(_)));
    assert!(matches!(shown(Inputs::Threads(Threads::Alone)), Shown::InPart));
    assert!(matches!(shown(Inputs::Sampled(Box::new(Sampler::new(0, Vec::new())))), Shown::InPart));
}

#[test]
fn a_loop_that_may_pass_its_bound_gives_no_theorem() {
    let module = parse(&loops::pair(&[]));
    let attack = unrolled(&module, Inputs::All).attack(&[Witness(Vec::new())], Aim::Prove, Effort::Full);
    assert!(matches!(attack, Attack::Found(_)));
}
