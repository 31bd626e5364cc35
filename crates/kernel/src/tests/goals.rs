//! What a theorem is about, and the encodings that give none.

use super::*;

const DOUBLES: &str = "define i8 @src(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}\n";

fn shown<'a>(goal: &Goal<'a>, encoding: Encoding, depths: Option<Depths>) -> Option<Shown<'a>> {
    let mut session = Session::new(goal, encoding, Detail::Exact, depths, &tools()).ok()?;
    session.encode_source(&mut Script::default(), Effort::Brief).ok()?;
    session.discharge(Effort::Full).ok()
}

#[test]
fn leaving_out_undef_proves_only_a_goal_without_it() {
    let module = parse(&with_target(DOUBLES, &[("mul i8 %x, 2", "add i8 %x, %x")]));
    let narrow = || Encoding { without_undef: true, ..Encoding::default() };
    assert!(matches!(shown(&goal(&module), narrow(), None), Some(Shown::WithoutUndef)));

    let ([source, target], mode) = (sides(&module), Mode { undef_inputs: false, ..Mode::default() });
    let Some(Shown::Theorem(theorem)) = shown(&Goal::new(source, target, mode).unwrap(), narrow(), None) else {
        panic!("no theorem");
    };
    assert_eq!(
        (theorem.mode(), &*theorem.source().function.name, &*theorem.target().function.name),
        (mode, "src", "tgt")
    );
}

#[test]
fn unrolling_a_loop_in_part_gives_no_theorem() {
    let (module, depths) = (parse(&loops::pair(&[])), Depths { source: 3, target: 2, steps: 1000 });
    assert!(matches!(shown(&goal(&module), Encoding::default(), Some(depths)), Some(Shown::InPart)));
}

#[test]
fn a_body_that_the_linker_may_replace_is_not_followed() {
    let caller =
        with_target("define i8 @src() {\n %r = call i8 @one()\n ret i8 %r\n}\n", &[("call i8 @one()", "add i8 1, 0")]);
    for (linkage, is_proved) in [("", true), ("weak", false)] {
        let module = parse(&format!("{caller}define {linkage} i8 @one() {{\n ret i8 1\n}}\n"));
        let encoding = Encoding { followed: ["one".into()].into(), ..Encoding::default() };
        assert_eq!(shown(&goal(&module), encoding, None).is_some(), is_proved);
    }
}

#[test]
fn functions_of_different_types_are_no_goal() {
    let module = parse(&with_target(DOUBLES, &[("i8 %x)", "i8 %x, i8 %y)")]));
    let [source, target] = sides(&module);
    assert_eq!(Goal::new(source, target, Mode::default()).err(), Some(Mismatch::Signature));
}

#[test]
fn a_changed_callee_is_a_hypothesis() {
    let caller = "define void @f() {\n call void @g()\n ret void\n}\n";
    let modules = ["ret void", "unreachable"].map(|body| parse(&format!("{caller}define void @g() {{\n {body}\n}}\n")));
    let [source, target] = modules.each_ref().map(|module| Side { module, function: module.function("f").unwrap() });
    let theorem = Goal::new(source, target, Mode::default()).unwrap().prove_identical().unwrap();
    assert_eq!(theorem.hypotheses(), [Hypothesis::CalleeRefines("g".into())]);
}
