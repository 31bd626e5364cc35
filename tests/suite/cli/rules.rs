//! Rules, `--widths` and `--suggest`.

use super::{Ran, Sandbox};
use serde_json::json;

const DEFAULT_WIDTHS: [u32; 11] = [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64];

fn verify(name: &str, text: &str, flags: &str) -> Ran {
    Sandbox::new(&[(name, text)]).run(&format!("verify {name} {flags}"))
}

fn result(name: &str, text: &str, flags: &str) -> serde_json::Value {
    verify(name, text, &format!("{flags} --format json")).report()["results"][0].take()
}

fn pair(parameters: &str, source: &str, target: &str) -> String {
    let function = |name, body| format!("define i8 @{name}({parameters}) {{\n{body}\nret i8 %r\n}}\n");
    function("src", source) + &function("tgt", target)
}

#[test]
fn the_corpus_has_its_verdicts() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/rules")).unwrap().collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let expected = text.lines().next().and_then(|line| line.strip_prefix("; expect: ")).unwrap();
        let names = text.lines().filter_map(|line| line.strip_prefix("Name: "));
        let ran = verify("a.opt", &text, "--widths 1-5,32 --timeout 10m --resource-limit 100000000 --format json");
        assert_eq!(ran.verdicts(), names.map(|name| format!("{name} {expected}")).collect::<Vec<_>>(), "{}", ran.err);
    }
}

#[test]
fn the_guide_runs_as_written() {
    let guide = include_str!("../../../docs/rules.md");
    let blocks: Vec<_> = guide.split("```").skip(1).step_by(2).collect();
    let rules = blocks.iter().filter_map(|block| block.strip_prefix("opt\n"));
    let codes: Vec<_> = rules.map(|rule| verify("fold.opt", rule, "--widths 1-6").code).collect();
    assert_eq!(codes, [0, 1, 0]);
    let pairs: Vec<_> = blocks.iter().filter_map(|block| block.strip_prefix("llvm\n")).collect();
    verify("fold.ll", pairs[1], "--widths 1-6").exits(0);
    let rules: Vec<_> = blocks.iter().filter_map(|block| block.strip_prefix("opt\n")).collect();
    let at = Sandbox::new(&[("example.ll", pairs[0]), ("fold.opt", rules[1])]);
    assert_eq!(at.json("generalize example.ll --timeout 10m").fields(&["rule_text"]), [rules[0]]);
    assert_eq!(at.json("infer fold.opt --timeout 10m").fields(&["rule_text"]), [rules[2]]);
}

#[test]
fn the_result_lists_the_widths() {
    let rule = "%r = sub %x, C\n=>\n%r = add %x, -C\n";
    assert_eq!(result("a.opt", rule, "")["widths"]["proved"], json!(DEFAULT_WIDTHS));
    verify("a.opt", rule, "--widths i3,9-11,128")
        .exits(0)
        .says("correct  rule 1  a.opt:1")
        .says("proved at 3, 9-11, 128 bits");
    verify("a.opt", rule, "--widths 0").exits(2).says("widths from 1 to");
    let cast = "%w = zext %x\n%r = trunc %w\n%s = add %r, %x\n=>\n%s = add %x, %x\n";
    verify("a.opt", cast, "--widths 1-4 --disable-undef-input").exits(0).says("proved at 2-4 bits (6 typings)");
    verify("a.opt", "%r = zext i64 %x\n=>\n%r = zext %x\n", "").exits(0).says("proved at 65-128 bits");
}

#[test]
fn the_narrowest_counterexample_is_in_the_rules_names() {
    let rule = "Pre: C u> 3\n%0 = lshr %C, C\n%r = icmp eq %0, 0\n=>\n%r = true\n";
    let found = result("a.opt", rule, "");
    assert_eq!(
        found["widths"],
        json!({"typings": 10, "proved": [2, 3, 4], "vacuous": [2], "undecided": [], "refuted": 5})
    );
    let names = |bindings: &serde_json::Value| {
        bindings.as_array().unwrap().iter().map(|b| b["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names(&found["counterexample"]["inputs"]), ["%C", "C"]);
    assert_eq!(names(&found["counterexample"]["source"]["steps"]), ["%0", "%r"]);
    verify("a.opt", "Pre: isKnownNonZero(%y)\n%r = or %y, 1\n=>\n%d = udiv 1, %y\n%r = or %y, 1\n", "")
        .exits(1)
        .says("i1 %y = poison")
        .says("4 │ %d = udiv 1, %y");
}

#[test]
fn a_computed_value_is_not_made_poison_to_refute_a_rule() {
    let rule = "Pre: isKnownNonZero(%f)\n%f = freeze %y\n%r = or %f, 1\n=>\n%d = udiv 1, %f\n%r = or %f, 1\n";
    verify("a.opt", rule, "--widths 2").exits(3).says("when %f is poison");
}

#[test]
fn a_precondition_that_never_holds_is_vacuous() {
    let rule = "Pre: isPowerOf2(C) && C == 0\n%r = add %x, C\n=>\n%r = poison\n";
    verify("a.opt", rule, "").exits(0).says("warning: a.opt:1: rule 1: the precondition never holds");
    assert_eq!(result("a.opt", rule, "")["vacuous"], true);
    verify("a.opt", rule, "--fail-src-ub").exits(1).says("Source function is always UB");
    let sometimes = "Pre: isPowerOf2(C) && C != 1\n%r = and C, 1\n=>\n%r = 0\n";
    verify("a.opt", sometimes, "--fail-src-ub").exits(0).says("vacuous at 1 bit");
}

#[test]
fn a_rule_out_of_time_says_how_far_it_got() {
    let rule = "%d = udiv %x, C1\n%e = udiv %d, C2\n%r = udiv %e, C3\n=>\n%f = udiv %x, C3\n%g = udiv %f, C1\n%r = udiv %g, C2\n";
    let found = result("a.opt", rule, "--widths 1,2,256 --resource-limit 20000 --timeout 5s");
    assert_eq!((&found["verdict"], &found["widths"]["undecided"]), (&json!("unknown"), &json!([256])));
    assert!(found["reason"].as_str().unwrap().ends_with("proved at 1-2 bits"), "{found}");
    let hint = found["hint"].as_str().unwrap();
    assert!(
        hint.contains("i256 timed out, most likely in the `udiv` of %d") && hint.ends_with("--widths 1,2"),
        "{hint}"
    );
}

#[test]
fn a_pair_out_of_time_is_narrowed() {
    let [source, target] = [["%y", "%z", "%w"], ["%w", "%y", "%z"]]
        .map(|[a, b, c]| format!("%d = udiv i8 %x, {a}\n%e = udiv i8 %d, {b}\n%r = udiv i8 %e, {c}"));
    let wide = pair("i8 %x, i8 %y, i8 %z, i8 %w", &source, &target).replace("i8", "i64");
    verify("a.ll", &wide, "--resource-limit 20000 --timeout 1m")
        .exits(3)
        .says("hint: proved at 4")
        .says("i64 timed out");
}

#[test]
fn root_only_compares_the_last_value() {
    let rule = "%n = sub 0, %y\n%r = add %x, %n\n=>\n%n = %y\n%r = sub %x, %n\n";
    verify("a.opt", rule, "").exits(1);
    verify("a.opt", rule, "-root-only").exits(0);
}

#[test]
fn suggestions_are_those_that_verify() {
    let suggestions = |name, text: &str, flags| {
        let found = result(name, text, flags)["suggestions"].take();
        let line =
            |one: &serde_json::Value| format!("{} {}", one["location"]["line"], one["message"].as_str().unwrap());
        found.as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    let rule = "Pre: isPowerOf2(C) && C != 1\n%r = mul nuw nsw %x, C\n=>\n%r = shl %x, log2(C)\n";
    assert_eq!(
        suggestions("a.opt", rule, "--suggest --widths 2-5"),
        [
            "4 the target could also carry `nuw`",
            "1 this clause of the precondition is not needed",
            "2 the source does not need `nuw`",
            "2 the source does not need `nsw`",
        ]
    );
    let pair = pair("i8 %x", "%r = udiv exact i8 %x, 4", "%r = lshr i8 %x, 2");
    assert_eq!(
        suggestions("a.ll", &pair, "--suggest"),
        ["6 the target could also carry `exact`", "2 the source does not need `exact`"]
    );
}

#[test]
fn a_pair_is_checked_at_other_widths() {
    let sign = pair("i8 %x", "%n = icmp slt i8 %x, 0\n%r = sext i1 %n to i8", "%r = ashr i8 %x, 7");
    verify("a.ll", &sign, "--widths default")
        .exits(0)
        .says("proved at 2-8, 16, 32, 64 bits")
        .says("7, as a count of bits, is the width less one");
    let flip = pair("i8 %x", "%r = add i8 %x, -128", "%r = xor i8 %x, -128");
    verify("a.ll", &flip, "--widths 1,70").exits(0).says("-128 is the least signed integer");
    let lucky = pair("i8 %x", "%c = call i8 @llvm.ctpop.i8(i8 %x)\n%r = lshr i8 %c, 4", "%r = and i8 %x, 0");
    verify("a.ll", &lucky, "").exits(0);
    verify("a.ll", &lucky, "--widths 8,16").exits(1).says("proved at 8 bits; wrong at 16 bits");
    let mixed = pair("i4 %x", "%r = zext i4 %x to i8", "%r = zext i4 %x to i8");
    verify("a.ll", &mixed, "--widths 8")
        .exits(2)
        .says("a.ll:2:1: --widths cannot be used: the pair has several integer widths");
}

#[test]
fn a_mistake_is_pointed_at_and_costs_one_rule() {
    let mistakes = [
        ("%r = ad %x, 1\n=>\n%r = %x", "ad", "unknown instruction"),
        ("%r = add %x %y\n=>\n%r = %x", "%y", "expected `,`"),
        ("Pre: isPowerOf3(C)\n%r = add %x, C\n=>\n%r = %x", "isPowerOf3", "did you mean `isPowerOf2`"),
        ("Pre: C & 1\n%r = add %x, C\n=>\n%r = %x", "C & 1", "expected a condition"),
        ("Pre: isSignBit(C, C)\n%r = add %x, C\n=>\n%r = %x", "isSignBit(C, C)", "takes one argument"),
        ("%r = add %x, 1\n=>\n%r = add %y, 1", "%y", "the source has no such value"),
        ("%r = add %x, C2\n=>\nC2 = 0\n%r = %x", "C2 = 0", "the target cannot define it"),
        ("call void @f() unreachable\n%r = add %x, 1\n=>\n%r = %x", "@f", "only attributes may follow"),
        (
            "Pre: ComputeNumSignBits(%x ^ 1) == 1\n%r = add %x, 0\n=>\n%r = %x",
            "ComputeNumSignBits(%x ^ 1)",
            "by its name",
        ),
        ("%r = add %x, 1\n=>\n%s = add %x, 1", "%s = add %x, 1", "must define %r"),
        ("%r = add %a, 1\n%a = add %x, 1\n=>\n%r = %x", "%a", "used before it is defined"),
        ("%r = add i8 %x, i4 %y\n=>\n%r = %x", "%y", "expected i8, found i4"),
        ("%r = fadd %x, %x\n=>\n%r = add %x, %x", "%x", "expected integer, found floating point"),
        ("%r = add i4 %x, 300\n=>\n%r = %x", "300", "does not fit"),
        ("%r = zext i8 %x to i4\n=>\n%r = 0", "%r = zext i8 %x to i4", "does not change the width"),
        ("%r = add %x, 1\n=>\n%r = add %x, %x + 1", "%x", "cannot compute with a value"),
        ("%r = and nsw %x, 1\n=>\n%r = %x", "%r = and nsw %x, 1", "nsw"),
        ("%r = load %p\n=>\n%r = 0", "load", "write a pair of functions"),
        ("%r = add %x, INT_MIN - 1\n=>\n%r = sub %x, 1", "INT_MIN", "unknown name"),
        ("%r = add %x, MAX +1\n=>\n%r = add %x, 1", "MAX", "unknown name"),
        ("%r = add %x, MAX\n=>\n%r = %x", "MAX", "unknown name"),
        ("%r = add %x, 1 + MAX\n=>\n%r = %x", "MAX", "unknown name"),
        ("%r = add %x, <K -1, 0>\n=>\n%r = %x", "K", "unknown name"),
        ("%r = ZExtOrTrunc nuw %x\n=>\n%r = 0", "%r = ZExtOrTrunc nuw %x", "cannot carry `nuw`"),
        ("ret i8 %x to i16\n=>\nret %x", "ret i8 %x to i16", "no result to give a type to"),
        ("%r = scmp i2 i8 %x, %y to i3\n=>\n%r = 0", "to", "the end of the line"),
        ("%r = call @llvm.ctpop.i8(i16 %x)\n=>\n%r = 0", "%x", "expected i8, found i16"),
        ("%r = fadd half %x, 1.0e9\n=>\n%r = %x", "1.0e9", "does not fit"),
        ("%r = fadd float %x, 1.0e-99\n=>\n%r = %x", "1.0e-99", "does not fit"),
        ("%r = fadd float %x, 0x180000000\n=>\n%r = %x", "0x180000000", "does not fit"),
        ("%r = shufflevector %x, %y, <3 x i32> <0, 1>\n=>\n%r = %x", "<0, 1>", "expected 3 lanes"),
        ("%r = %x\n=>\n%r = %x\n\n%a = or %x, 1\n\n%r = %a\n=>\n%r = %a", "=>", "start each rule with `Name:`"),
        ("%r = add %x, 1", "%r = add %x, 1", "expected `=>`"),
        ("%r = add %x, 0\n=>", "=>", "no target"),
        (&format!("%r = add %x, {}\n=>\n%r = %x", "~".repeat(100_000)), "~", "at most 2000 parts"),
    ];
    for (rule, marked, message) in mistakes {
        let ran =
            verify("a.opt", &format!("{rule}\nName: good\n%r = or i4 %x, 0\n=>\n%r = %x\n"), "--format json").exits(2);
        let error = &ran.report()["errors"][0];
        assert_eq!(error["location"]["excerpt"]["marked"], marked, "{error}");
        assert!(error["message"].as_str().unwrap().contains(message), "{error}");
        assert_eq!(ran.verdicts(), ["good correct"]);
    }
    verify("a.opt", "; nothing\n", "").exits(2).says("it has no rule");
}

#[test]
fn rules_are_found_named_and_picked() {
    let rule = "%r = or i4 %x, 0\n=>\n%r = %x\n";
    let text = format!("{rule}\n{rule}Name: a\n{rule}Name: a\n{rule}");
    let sandbox = Sandbox::new(&[("in/a.opt", &text), ("in/b.ll", &super::pair("", super::RIGHT))]);
    assert_eq!(sandbox.json("verify in").exits(0).fields(&["function"]), ["rule 1", "rule 2", "a", "a (2)", "src"]);
    assert_eq!(sandbox.json("verify - --rules --func a < in/a.opt").fields(&["function"]), ["a"]);
}

#[test]
fn a_flag_that_does_not_apply_is_named() {
    verify("A.OPT", "%r = add exact %x, 0\n=>\n%r = %x", "").exits(2).says("cannot carry `exact`");
}

#[test]
fn what_is_not_taken_as_written_is_listed() {
    let readings = [
        ("%r = select i8 %c, %x, %x\n=>\n%r = %x", "on line 1, a condition is i1, although i8 is written"),
        ("Pre: C1u<C2\n%r = add C1, C2\n=>\n%r = C1 + C2", "C1u is in no instruction"),
        ("Pre: !isPowerOf2(%x)\n%r = or %x, 0\n=>\n%r = %x", "the negated test promises nothing"),
        ("Pre: isConstant(%x)\n%r = or %x, 0\n=>\n%r = %x", "`isConstant` says nothing"),
        ("%r = shufflevector <2 x i4> %x, %x, <0, 4>\n=>\n%r = %x", "an index that names no lane gives poison"),
    ];
    for (rule, reading) in readings {
        verify("a.opt", rule, "--widths 4").exits(0).says(reading);
    }
}
