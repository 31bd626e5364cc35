//! `llrefine test`.

use super::*;

#[test]
fn a_difference_is_shown_with_its_input() {
    let at = Sandbox::new(&[("wrong.ll", &pair("", WRONG)), ("right.ll", &pair("", RIGHT))]);
    at.run("test wrong.ll").exits(1).says("Target is more poisonous than source").says("i8 %x = #x");
    assert_eq!(at.json("test wrong.ll").exits(1).verdicts(), ["src incorrect"]);
    at.run("test right.ll --trials 50").exits(3).says("no difference in 50 of 50 environments");
    at.run("test right.ll --fail-on miscompile").exits(0);
}

#[test]
fn a_difference_is_shown_with_its_callees() {
    let module = |result: &str| {
        format!(
            "declare void @keep(ptr)\ndeclare void @later()\ndefine i8 @f() {{\n  %a = alloca i8\n  call void @keep(ptr %a)\n  \
             store i8 1, ptr %a\n  call void @later()\n  %r = load i8, ptr %a\n  ret i8 {result}\n}}\n"
        )
    };
    let at = Sandbox::new(&[("old.ll", &module("%r")), ("new.ll", &module("1"))]);
    at.run("test old.ll new.ll").exits(1).says("keeps $0").says("@later, as call 2, then = ").says("writes 1 bytes");
}

#[test]
fn inputs_can_be_narrowed_and_widened() {
    let masked = function("src", "%r = add i8 %x, 0") + &function("tgt", "%r = and i8 %x, %x");
    let at = Sandbox::new(&[("sum.ll", &pair("", "%r = add i8 %x, %x")), ("mask.ll", &masked)]);
    at.run("test sum.ll").exits(1).says("i8 %x = undef");
    at.run("test sum.ll --disable-undef-input --trials 300").exits(3);
    at.run("test sum.ll --allow undef --trials 300").exits(3);
    at.run("test mask.ll --trials 300").exits(3);
    at.run("test mask.ll --partial-undef").exits(1).says("any of {");
}

#[test]
fn what_is_not_modelled_is_named() {
    let at = Sandbox::new(&[("asm.ll", &pair("", "%r = call i8 asm \"\", \"=r\"()"))]);
    at.run("test asm.ll").exits(3).says("no run could be compared").says("inline assembly");
}

#[test]
fn bad_input_is_an_error() {
    let ill_formed = pair("", "%r = add i8 %x, %r");
    let at =
        Sandbox::new(&[("lone.ll", &function("f", DOUBLE)), ("bad.ll", &ill_formed), ("right.ll", &pair("", RIGHT))]);
    at.run("test lone.ll").exits(2).says("nothing to test");
    at.run("test bad.ll").exits(2).says("bad.ll:6");
    at.run("test right.ll --func srd").exits(2).says("did you mean");
    at.run("test missing.ll").exits(2);
}

#[test]
fn a_cross_check_runs_the_interpreter() {
    let liar = "#!/bin/sh\ncat > /dev/null\necho unsat\n";
    let wrong = "%c = icmp eq i8 %x, 77\n  %d = mul i8 %x, 2\n  %r = select i1 %c, i8 1, i8 %d";
    let at = Sandbox::new(&[("wrong.ll", &pair("", wrong)), ("right.ll", &pair("", RIGHT)), ("liar", liar)]);
    at.json("verify wrong.ll --solver ./liar --cross-check").exits(3).says("but the reference interpreter says");
    at.json("verify right.ll --cross-check").exits(0).says("the reference interpreter: no difference in");
}
