//! `llrefine infer` and `llrefine generalize`.

use super::{DOUBLE, Sandbox, WRONG, function, pair};
use llrefine::verify::{Options, Verdict};
use serde_json::{Value, json};

/// So long that no result depends on the machine's speed.
const FLAGS: &str = "--timeout 10m --widths 1-6,16";

fn result(command: &str, name: &str, text: &str) -> Value {
    let at = Sandbox::new(&[(name, text)]);
    let result = at.json(&format!("{command} {name} {FLAGS}")).report()["results"][0].take();
    if result["verdict"] == "correct" {
        at.write("found.opt", result["rule_text"].as_str().unwrap());
        at.run(&format!("verify found.opt --fail-src-ub {FLAGS}")).exits(0);
    }
    result
}

#[test]
fn the_weakest_precondition_is_found() {
    let rules = [
        ("%r = icmp sle %x, C\n=>\n%r = icmp slt %x, C + 1", "C != SIGNED_MAX"),
        ("%o = or %x, C1\n%r = and %o, C2\n=>\n%r = and %x, C2", "(C1 & C2) == 0"),
        ("%w = zext %x\n%r = icmp ult %w, C\n=>\n%r = icmp ult %x, trunc(C)", "(C u>> width(%x)) == 0"),
        ("%r = urem i33 %x, C\n=>\n%r = and %x, C - 1", "isPowerOf2(C)"),
        ("%r = sub %x, C\n=>\n%r = add %x, -C", "true"),
    ];
    for (rule, precondition) in rules {
        let found = result("infer", "a.opt", rule);
        assert_eq!((&found["precondition"], &found["weakest"]["left_out"]), (&json!(precondition), &json!(null)));
    }
}

#[test]
fn everyday_constants_are_not_lost_among_the_others() {
    let found = result("infer", "a.opt", "%r = udiv exact %x, C\n=>\n%r = lshr %x, log2(C)");
    assert!(found["precondition"].as_str().unwrap().contains("isPowerOf2(C)"), "{found}");
}

#[test]
fn what_is_left_out_is_shown() {
    let found = result("infer", "a.opt", "%r = mul nsw %x, C\n=>\n%r = shl nsw %x, log2(C)");
    let weakest = json!({"proved": false, "proved_at": [2, 3, 4, 5, 6], "left_out": "i1 C = -1"});
    assert_eq!(found["weakest"], weakest);
}

#[test]
fn conditions_on_constants_are_replaced_and_those_on_values_kept() {
    let rule = "Pre: C1 == 1 && MaskedValueIsZero(%x, ~C1)\n%r = and %x, C2\n=>\n%r = %x";
    let found = result("infer", "a.opt", rule);
    let precondition = found["precondition"].as_str().unwrap();
    assert!(precondition.starts_with("MaskedValueIsZero(%x, ~C1) && ") && precondition.contains("C2"), "{found}");
    assert!(found["assumptions"].to_string().contains("`C1 == 1`, is replaced"), "{found}");
}

#[test]
fn the_target_gets_the_flags_that_it_can_carry() {
    let found = result("infer", "a.opt", "%a = udiv exact %x, C1\n%r = udiv exact %a, C2\n=>\n%r = udiv %x, C1 * C2");
    assert!(found["rule_text"].as_str().unwrap().ends_with("%r = udiv exact %x, C1 * C2\n"), "{found}");
    assert_eq!(found["suggestions"][0]["location"]["line"], 4);
}

#[test]
fn a_rule_that_no_constant_mends_is_incorrect() {
    let found = result("infer", "a.opt", "%a = add %x, C\n%r = xor %a, %y\n=>\n%r = add %x, C");
    assert_eq!((&found["verdict"], &found["precondition"]), (&json!("incorrect"), &json!(null)));
    let found = result("infer", "a.opt", "%r = fadd %x, C\n=>\n%r = %x");
    assert!(found["hint"].as_str().unwrap().contains("C is not a scalar integer"), "{found}");
}

#[test]
fn an_example_becomes_a_rule() {
    let examples = [
        ("%a = add i8 %x, 5\n  %r = add i8 %a, 9", "%r = add i8 %x, 14", "%r = add %x, C1 + C2"),
        ("%a = lshr i8 %x, 3\n  %r = shl i8 %a, 3", "%r = and i8 %x, -8", "%r = shl %a, C\n=>\n%r = and %x, -1 << C"),
        ("%a = shl nuw i8 %x, 2\n  %r = shl nuw i8 %a, 3", "%r = shl i8 %x, 5", "%x, C1 + C2"),
        ("%r = mul i8 %x, 8", "%r = shl i8 %x, 3", "Pre: isPowerOf2(C)"),
        ("%0 = xor i8 %x, -1\n  %r = add i8 %0, 20", "%r = sub i8 19, %x", "%v0 = xor %x, -1\n%r = add %v0, C\n"),
        (
            "%a = call i8 @llvm.umax.i8(i8 %x, i8 9)\n  %r = call i8 @llvm.umin.i8(i8 %a, i8 7)",
            "%r = add i8 0, 7",
            "@llvm.umax(%x, C1)",
        ),
    ];
    for (source, target, part) in examples {
        let named = |text: String| text.replace("(i8 %x) {\n", "(i8 %x) {\nentry:\n");
        let found = result("generalize", "a.ll", &named(function("src", source) + &function("tgt", target)));
        assert!(found["verdict"] == "correct" && found["rule_text"].as_str().unwrap().contains(part), "{found}");
    }
}

#[test]
fn an_example_must_be_right_and_fit_in_a_rule() {
    assert_eq!(result("generalize", "a.ll", &pair("", WRONG))["verdict"], "incorrect");
    let branching = function("src", &format!("br label %next\nnext:\n  {DOUBLE}")) + &function("tgt", DOUBLE);
    let found = result("generalize", "a.ll", &branching);
    assert_eq!((&found["verdict"], &found["location"]["line"]), (&json!("unsupported"), &json!(2)));
    Sandbox::new(&[("a.opt", "; nothing\n")]).run("infer a.opt").exits(2).says("no rule was found");
}

#[test]
fn both_are_plain_functions_of_text() {
    let (widths, options) =
        ("4,8".parse().unwrap(), Options { timeout: std::time::Duration::from_secs(600), ..Options::default() });
    let inferred = llrefine::infer::infer("a", "%r = urem %x, C\n=>\n%r = and %x, C - 1", &widths, &options);
    let generalized =
        llrefine::generalize::generalize("a", "%r = urem i8 %x, 16\n=>\n%r = and %x, 15", &widths, &options);
    for result in [inferred, generalized].concat() {
        let entry = result.unwrap();
        assert_eq!((entry.verdict, entry.precondition.as_deref()), (Verdict::Correct, Some("isPowerOf2(C)")));
    }
}
