//! `verify` and `parse`: pairing, flags, messages and exit codes.

use super::*;

#[test]
fn verdicts_come_with_exit_codes_and_familiar_phrases() {
    let at = Sandbox::new(&[("right.ll", &pair("", RIGHT)), ("wrong.ll", &pair("", WRONG))]);
    at.run("verify right.ll")
        .exits(0)
        .says("\nTransformation seems to be correct!\n")
        .says("1 correct transformations");
    let wrong = at.run("verify wrong.ll").exits(1).says("\nTransformation doesn't verify!\n");
    let wrong = wrong.says("\nERROR: Target is more poisonous than source\n").says("wrong.ll:6").says("^^^");
    wrong.says("\nExample:\ni8 %x = #x").says("\nSource:\n").says("\nTarget:\n").says("1 incorrect transformations");
}

#[test]
fn one_file_pairs_by_suffix() {
    let at = Sandbox::new(&[(
        "a.ll",
        &(pair("", RIGHT) + &pair("1", WRONG) + &pair("_x", RIGHT) + &function("src2", RIGHT)),
    )]);
    let all = at.json("verify a.ll").exits(1).says("@src2 is not checked");
    assert_eq!(all.verdicts(), ["src correct", "src1 incorrect", "src_x correct"]);
    assert_eq!(at.json("verify a.ll -func src_x --func=@tgt").exits(0).verdicts(), ["src correct", "src_x correct"]);
    assert_eq!(at.json("verify a.ll -src-fn=tgt1 -tgt-fn src2").verdicts(), ["tgt1 correct"]);
    assert_eq!(at.json("verify a.ll -exit-on-error -j1").exits(1).verdicts(), ["src correct", "src1 incorrect"]);
    assert_eq!(at.json("verify a.ll -func=src1 -bidirectional=true").verdicts(), ["src1 incorrect", "tgt1 correct"]);
}

#[test]
fn nothing_to_check_is_an_error() {
    let at = Sandbox::new(&[("empty.ll", ""), ("typo.ll", &(function("src", DOUBLE) + &function("tgr", RIGHT)))]);
    at.run("verify empty.ll").exits(2).says("defines no function");
    at.run("verify typo.ll").exits(2).says("there is no @tgt; did you mean @tgr?");
    at.run("verify typo.ll typo.ll --func scr").exits(2).says("did you mean @src?");
    at.run("verify absent.ll").exits(2).says("absent.ll: cannot read it");
    at.run("verify typo.ll --timeout 0").exits(2).says("positive");
}

#[test]
fn two_files_pair_by_name_and_position() {
    let internal = function("inlined", DOUBLE).replace("define", "define internal");
    let source = function("f", DOUBLE) + &function("lost", DOUBLE) + &internal + &function("0", DOUBLE);
    let target = "@0 = global i8 0\n".to_string() + &function("1", RIGHT) + &function("f", RIGHT);
    let at = Sandbox::new(&[("a.ll", &source), ("b.ll", &target)]);
    let ran = at.json("verify a.ll b.ll").exits(3).says("@inlined is not checked");
    assert_eq!(ran.verdicts(), ["f correct", "0 correct", "lost unknown"]);
    at.run("verify a.ll b.ll --fail-on miscompile").exits(0);
}

#[test]
fn directories_and_many_files() {
    let (double, right, wrong) = (function("f", DOUBLE), function("f", RIGHT), function("f", WRONG));
    let at = Sandbox::new(&[
        ("old/x/a.ll", &double),
        ("new/x/a.ll", &wrong),
        ("new/extra.ll", &right),
        ("all/a.src.ll", &double),
        ("all/a.tgt.ll", &right),
        ("all/b.ll", &pair("", RIGHT)),
        ("broken.ll", "define"),
    ]);
    let ran = at.json("verify old new").exits(1).says("new/extra.ll: not checked");
    assert_eq!(ran.fields(&["file", "verdict"]), ["old/x/a.ll incorrect"]);
    let ran = at.json("verify --each broken.ll all").exits(2).says("broken.ll:1");
    assert_eq!(ran.fields(&["file", "verdict"]), ["all/a.src.ll correct", "all/b.ll correct"]);
}

#[test]
fn an_ill_formed_function_costs_only_its_own_result() {
    let at = Sandbox::new(&[("a.ll", &(pair("1", "%r = add i8 %r, 1") + &pair("2", RIGHT)))]);
    assert_eq!(at.json("verify a.ll").exits(2).says("a.ll:6").verdicts(), ["src1 unknown", "src2 correct"]);
    at.run("parse a.ll").exits(2).says("   6 │   %r = add i8 %r, 1\n").says("^");
}

#[test]
fn standard_input_bitcode_and_opt() {
    let at = Sandbox::new(&[("a.ll", &pair("", WRONG))]);
    at.run("verify - < a.ll").exits(1).says("<stdin>:6");
    at.sh("llvm-as-22 a.ll && llrefine verify a.bc").exits(1);
    at.sh("llrefine parse a.bc | llvm-as-22 -o b.bc").exits(0);
    assert_eq!(at.json("verify a.ll -passes=instcombine").exits(0).verdicts(), ["src correct", "tgt correct"]);
    at.run("verify a.ll -passes=nonsense").exits(2).says("unknown pass name");
    at.run("verify a.ll --stats -q -o a.ll").exits(1).says("Seconds by stage");
    assert!(at.read("a.ll").starts_with("incorrect"));
}

#[test]
fn a_changed_callee_is_assumed_to_refine_and_is_checked_itself() {
    let module = |layout: &str, attrs: &str| {
        format!(
            "target datalayout = \"{layout}\"\n\
             define void @leaf(ptr %p) {attrs} {{\n  store i8 0, ptr %p\n  ret void\n}}\n\
             define void @root(ptr %p) {attrs} {{\n  call void @leaf(ptr %p)\n  ret void\n}}\n"
        )
    };
    let at = Sandbox::new(&[
        ("old.ll", &module("e", "")),
        ("right.ll", &module("e-n64", "nounwind memory(argmem: write)")),
        ("wrong.ll", &module("e", "nounwind memory(argmem: read)")),
        ("other.ll", &module("E", "")),
    ]);
    let right = at.json("verify old.ll right.ll").exits(0).says("the target's @leaf refines the source's");
    assert_eq!(right.verdicts(), ["leaf correct", "root correct"]);
    assert_eq!(at.json("verify old.ll wrong.ll").exits(1).verdicts()[0], "leaf incorrect");
    at.run("verify old.ll other.ll").says("different data layouts");
}

#[test]
fn a_cross_check_catches_a_solver_that_lies() {
    let wrong = "%c = icmp eq i8 %x, 77\n  %d = mul i8 %x, 2\n  %r = select i1 %c, i8 1, i8 %d";
    let liar = "#!/bin/sh\ncat > /dev/null\necho unsat\n";
    let at = Sandbox::new(&[("wrong.ll", &pair("", wrong)), ("right.ll", &pair("", RIGHT)), ("liar", liar)]);
    at.run("verify wrong.ll --solver ./liar").exits(0);
    let ran = at.json("verify wrong.ll --solver ./liar --cross-check").exits(3).says("the cross-check disagrees");
    assert_eq!(ran.verdicts(), ["src unknown"]);
    at.json("verify right.ll --cross-check").exits(0).says("; cross-checked with cvc5");
    at.json("verify right.ll --cross-check --solver cvc5").exits(0).says("; cross-checked with ");
    at.sh(&format!("PATH= {PROGRAM} verify right.ll --cross-check --format json")).exits(0).says("checked with z3");
}

#[test]
fn a_trace_ends_with_the_reading_of_undef_that_fails() {
    let clamp = |name: &str, attribute: &str| {
        format!(
            "define {attribute} i8 @{name}(i8 %x) {{\n%c = icmp slt i8 %x, 0\n%r = select i1 %c, i8 0, i8 %x\nret i8 %r\n}}\n"
        )
    };
    let at = Sandbox::new(&[("a.ll", &(clamp("src", "") + &clamp("tgt", "range(i8 0, -128)")))]);
    at.run("verify a.ll").exits(1).says("i8 %x = undef").says("=> returns i8 poison");
}

#[test]
fn an_internal_function_may_change_its_convention_along_with_its_calls() {
    let module = |defined: &str, called: &str| {
        let callee = format!("define internal {defined} void @g() {{\ncall void @h()\nret void\n}}\n");
        format!("declare void @h()\n{callee}define void @f() {{\ncall {called} void @g()\nret void\n}}\n")
    };
    let at = Sandbox::new(&[("before.ll", &module("", ""))]);
    for (defined, called, verdict) in
        [("fastcc", "fastcc", "f correct"), ("fastcc", "", "f incorrect"), ("", "fastcc", "f incorrect")]
    {
        at.write("after.ll", &module(defined, called));
        assert_eq!(at.json("verify before.ll after.ll --func f").verdicts(), [verdict]);
    }
}

#[test]
fn a_global_is_not_said_to_lie_at_null() {
    let text = "@x = global i8 0\ndeclare void @g()\n\
        define i8 @src() {\n%v = load i8, ptr @x\ncall void @g()\nret i8 %v\n}\n\
        define i8 @tgt() {\n%v = load i8, ptr @x\nret i8 %v\n}\n";
    Sandbox::new(&[("a.ll", text)]).run("verify a.ll").exits(1).says("i8 *(@x) = ");
}

#[test]
fn an_example_leaves_out_bytes_that_the_function_wrote() {
    let side = |name: &str, result: &str| {
        let body = "store i16 %x, ptr %p\n%q = getelementptr i8, ptr %p, i64 1\n%v = load i8, ptr %q";
        format!("define i8 @{name}(ptr %p, i16 %x) {{\n{body}\nret i8 {result}\n}}\n")
    };
    let at = Sandbox::new(&[("a.ll", &(side("src", "%v") + &side("tgt", "1")))]);
    let ran = at.run("verify a.ll").exits(1).says("i16 %x = ");
    assert!(!ran.out.contains("*("), "{}", ran.out);
}

#[test]
fn an_exported_constant_counts_although_no_function_names_it() {
    let module = |text: &str, string: &str| {
        format!(
            "@{string} = private constant [2 x i8] c\"{text}\"\n@table = constant ptr @{string}\ndeclare void @print()\n\
             define void @calls() {{\n  call void @print()\n  ret void\n}}\n{}",
            function("computes", DOUBLE)
        )
    };
    let files = [("old.ll", module("ab", "a")), ("renamed.ll", module("ab", "b")), ("changed.ll", module("ax", "a"))];
    let at = Sandbox::new(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    assert_eq!(at.json("verify old.ll renamed.ll --cache").exits(0).verdicts(), ["calls correct", "computes correct"]);
    let changed = at.json("verify old.ll changed.ll --cache").exits(3).says("define the global @table differently");
    assert_eq!(changed.verdicts(), ["calls unknown", "computes correct"]);
}

#[test]
fn a_declaration_that_gains_promises_is_wrong_and_one_that_loses_them_is_not() {
    let module = |promises: &str| {
        format!(
            "declare i8 @get(ptr) {promises}\ndefine i8 @f(ptr %p) {{\n  %r = call i8 @get(ptr %p)\n  ret i8 %r\n}}\n"
        )
    };
    for promises in ["memory(read)", "memory(none) nounwind willreturn speculatable"] {
        let at = Sandbox::new(&[("strong.ll", &module(promises)), ("weak.ll", &module(""))]);
        assert_ne!(at.json("verify strong.ll weak.ll").verdicts(), ["f incorrect"]);
        at.run("verify weak.ll strong.ll").exits(1);
    }
}

#[test]
fn a_declaration_may_not_gain_what_is_false_of_the_library() {
    let changes = [
        ("ptr @memmove(ptr, ptr, i64)", "ptr @memmove(ptr noalias, ptr noalias, i64)", "(ptr %p, ptr %q, i64 8)"),
        ("ptr @memset(ptr, i32, i64)", "ptr @memset(ptr initializes((0, 8)), i32, i64)", "(ptr %p, i32 0, i64 4)"),
        ("ptr @memset(ptr, i32, i64)", "ptr @memset(ptr dead_on_return, i32, i64)", "(ptr %p, i32 0, i64 4)"),
        ("ptr @malloc(i64)", "ptr @malloc(i64) allockind(\"alloc,zeroed\")", "(i64 8)"),
        ("ptr @aligned_alloc(i64, i64)", "ptr @aligned_alloc(i64, i64) allocsize(0)", "(i64 64, i64 8)"),
    ];
    for (before, after, arguments) in changes {
        let callee = before.split('(').next().unwrap();
        let module = |declared| {
            format!(
                "declare {declared}\ndefine ptr @f(ptr %p, ptr %q) {{\n%r = call {callee}{arguments}\nret ptr %r\n}}\n"
            )
        };
        let at = Sandbox::new(&[("before.ll", &module(before)), ("after.ll", &module(after))]);
        assert_ne!(at.json("verify before.ll after.ll").verdicts(), ["f correct"], "{after}");
    }
}

#[test]
fn a_target_cannot_vouch_for_its_own_deallocator() {
    let before = "declare void @g(ptr)\ndefine void @f() {\nret void\n}\n";
    let after =
        "declare void @g(ptr allocptr) allockind(\"free\")\ndefine void @f() {\ncall void @g(ptr null)\nret void\n}\n";
    let at = Sandbox::new(&[("before.ll", before), ("after.ll", after)]);
    assert_ne!(at.json("verify before.ll after.ll").verdicts(), ["f correct"]);
}

#[test]
fn a_lone_carriage_return_ends_a_comment() {
    let text = "define void @src(ptr %p) {\n; note\rstore i8 1, ptr %p\nret void\n}\ndefine void @tgt(ptr %p) {\nret void\n}\n";
    Sandbox::new(&[("a.ll", text)]).run("verify a.ll").exits(1).says("Mismatch in memory");
}

#[test]
fn what_other_modules_can_reach_may_not_get_worse() {
    let two = "@a = internal constant i8 1\n@b = internal constant i8 1\n";
    let changes = [
        ("@e = constant [2 x i8] undef".into(), "@e = constant [2 x i8] [i8 poison, i8 0]".into()),
        ("@e = constant i32 1".into(), "@e = weak constant i32 1".into()),
        ("@e = global i32 0, align 16".into(), "@e = global i32 0, align 4".into()),
        (
            format!("{two}@e = constant [2 x ptr] [ptr @a, ptr @b]"),
            format!("{two}@e = constant [2 x ptr] [ptr @a, ptr @a]"),
        ),
        (
            "@a = internal global i32 0\n@e = constant ptr @a".into(),
            "@a = internal global i8 0\n@e = constant ptr @a".into(),
        ),
    ];
    let module =
        |globals: &String| format!("{globals}\ndeclare void @g()\ndefine void @f() {{\ncall void @g()\nret void\n}}\n");
    for (before, after) in changes {
        let at = Sandbox::new(&[("before.ll", &module(&before)), ("after.ll", &module(&after))]);
        assert_eq!(at.json("verify before.ll after.ll").verdicts(), ["f unknown"], "{after}");
    }
}
