//! `llrefine audit`, and changes of behaviour.

use super::{DOUBLE, RIGHT, Sandbox, WRONG, function, pair};

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn fenced(text: &str) -> String {
    format!("```llvm\n{text}```\n")
}

const DIFF: &str = "--- a.ll
+++ b.ll
@@ -1,4 +1,4 @@
 define i8 @f(i8 %x) {
-  %r = mul i8 %x, 2
+  %r = shl nsw i8 %x, 1
   ret i8 %r
 }
";

/// A legal fold that only `inbounds` permits.
const NULL_ARM: &str = "@g = external global i64
declare void @use(ptr)
define void @src(ptr %p, ptr %q) {
  %same = icmp eq ptr %q, @g
  %base = select i1 %same, ptr %p, ptr null
  %field = getelementptr inbounds nuw i8, ptr %base, i64 16
  call void @use(ptr nonnull %field)
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  %field = getelementptr inbounds nuw i8, ptr %p, i64 16
  call void @use(ptr nonnull %field)
  ret void
}
";

#[test]
fn each_pasted_form_shows_its_miscompile_at_the_documents_line() {
    let (before, after, both) = (function("f", DOUBLE), function("f", WRONG), pair("", WRONG));
    let forms = [
        prefixed("> > ", &both),
        format!("A test:\n\n{}", prefixed("+", &both)),
        format!("{before}=>\n{}", function("g", WRONG)),
        format!("{before}{after}"),
        format!("Before:\n{}\nAfter:\n{}", fenced(&before), fenced(&after)),
        format!("After:\n{}\nBefore:\n{}", fenced(&after), fenced(&before)),
        format!("$ cat a.ll\n{before}$ opt -S a.ll; touch ran\n{after}"),
        format!(
            "{}\n{}\nOn Monday, someone wrote:\n{}",
            fenced(&before),
            fenced(&after),
            prefixed("> ", &fenced(&before))
        ),
        function("f_before", DOUBLE) + &function("f_after", WRONG),
        DIFF.into(),
        prefixed("\x1b[32m", DIFF),
        prefixed("> ", &DIFF.replace('@', "@<!-- -->")),
        format!("{before}\nThe change:\n@@ -2,2 +2,2 @@\n-  {DOUBLE}\n+  {WRONG}\n   ret i8 %r\n"),
        both.replace("{\n", "{\n#0:\n"),
        both.replace("  ret", "  call void @use(i8 %x)\n  ret"),
        both.replace(", 2", ", 2, !dbg !12"),
        format!(
            "Content-Transfer-Encoding: quoted-printable\n\n{}",
            both.replace('=', "=3D").replace("ret i8", "ret i=\n8")
        ),
        format!("  {DOUBLE}\n=>\n  {WRONG}\n"),
        before.replace(
            "{\n",
            "{\n; CHECK-LABEL: @f(\n; CHECK-NEXT: [[R:%.*]] = shl nsw i8 [[X:%.*]], 1\n; CHECK-NEXT: ret i8 [[R]]\n",
        ),
    ];
    for form in forms {
        let at = Sandbox::new(&[("report.txt", &form)]);
        let (report, line) =
            (at.json("audit report.txt").exits(1).report(), form.lines().position(|line| line.contains("nsw")));
        assert_eq!(report["results"].as_array().unwrap().len(), 1, "{form}");
        assert_eq!(report["results"][0]["location"]["line"], line.unwrap() + 1, "{form}");
        assert!(!at.path("ran").exists());
        Sandbox::new(&[("report.txt", &form.replace("shl nsw", "shl"))]).run("audit report.txt").exits(0);
    }
}

#[test]
fn verify_points_to_audit() {
    let both = pair("", WRONG);
    for form in [
        DIFF.into(),
        prefixed("> ", &both),
        both.replace("{\n", "{\n#0:\n"),
        both.replace("  ret", "  call void @g()\n  ret"),
    ] {
        Sandbox::new(&[("a.ll", &form)]).run("verify a.ll").exits(2).says("try `llrefine audit a.ll`");
    }
    let ran = Sandbox::new(&[("a.ll", &both.replace("mul", "mull"))]).run("verify a.ll").exits(2);
    assert!(!ran.err.contains("audit"), "{}", ran.err);
}

#[test]
fn alives_printout_is_translated() {
    let printout = "----------------------------------------
declare void @use(i8)

define i8 @src(ptr noundef %p, i64 %#0, i8 noundef %x) noundef {
#1:
  %q = gep inbounds ptr %p, 4 x i64 %#0, 1 x i64 2
  %v = load i8, ptr %q, align 1
  call void @use(noundef i8 %x) nothrow
  br label %#2

#2:
  %m = umax i8 %v, %x
  %w = insertelement <2 x i8> { 1, poison }, i8 %m, i32 1
  %r = extractelement <2 x i8> %w, i32 1
  ret i8 %r
}
=>
declare void @use(i8)

define i8 @tgt(ptr noundef %p, i64 %#0, i8 noundef %x) noundef {
#1:
  %q = gep inbounds ptr %p, 4 x i64 %#0, 1 x i64 2
  %v = load i8, ptr %q, align 1
  call void @use(noundef i8 %x) nothrow
  %r = smax i8 %v, %x
  ret i8 %r
}
Transformation doesn't verify!
";
    let at = Sandbox::new(&[("wrong.txt", printout), ("right.txt", &printout.replace("smax", "umax"))]);
    at.run("audit wrong.txt").exits(1).says("Value mismatch").says("Alive2's printout");
    at.run("audit right.txt").exits(0);
}

#[test]
fn only_a_verdict_that_rests_on_a_guess_is_marked() {
    let calling = pair("1", WRONG).replace("  ret", "  call void @use(i8 %x)\n  ret");
    let at = Sandbox::new(&[("a.txt", &(calling + &pair("2", RIGHT).replace(", 2", ", 2, !dbg !7")))]);
    let ran = at.json("audit a.txt").exits(1);
    assert_eq!(ran.fields(&["function", "verdict", "guessed"]), ["src1 incorrect true", "src2 correct null"]);
    let repairs = &ran.report()["document"]["repairs"];
    assert!(repairs[0]["message"].as_str().unwrap().contains("declare void @use(i8)"));
    assert_eq!([&repairs[0]["guess"], &repairs[1]["guess"]], [true, false]);
}

#[test]
fn a_hunk_is_applied_to_what_opt_makes_of_the_module() {
    let diff = format!("{}\nThen:\n@@ -5,2 +5,2 @@\n-  {RIGHT}\n+  {WRONG}\n   ret i8 %r\n", function("f", DOUBLE));
    let at = Sandbox::new(&[("a.txt", &diff), ("alone.txt", &diff[diff.find("@@").unwrap()..])]);
    at.run("audit a.txt --opt opt-19").exits(1).says("what opt makes of the module").says("a.txt:9");
    at.run("audit alone.txt").exits(2).says("changes part of a function");
}

#[test]
fn the_tests_of_a_patch_are_not_taken_for_each_others_sides() {
    let test = |file: &str, operation: &str| {
        let checks = format!(
            "{{\n; CHECK-LABEL: @f(\n; CHECK-NEXT: [[R:%.*]] = {operation} i8 [[X:%.*]], 1\n; CHECK-NEXT: ret i8 [[R]]\n"
        );
        let test = function("f", &format!("%r = {operation} i8 %x, 1")).replace("{\n", &checks);
        format!("--- /dev/null\n+++ b/{file}\n@@ -0,0 +1,7 @@\n{}", prefixed("+", &test))
    };
    let at = Sandbox::new(&[("a.patch", &(test("a.ll", "add") + &test("b.ll", "sub")))]);
    assert_eq!(at.json("audit a.patch").exits(0).verdicts(), ["f correct", "f correct"]);
}

#[test]
fn a_module_with_no_second_side_goes_through_opt() {
    let at = Sandbox::new(&[("a.txt", &format!("It breaks:\n{}", prefixed("+", &function("f", DOUBLE))))]);
    let ran = at.json("audit a.txt --opt opt-22 --passes instcombine").exits(0);
    assert_eq!(ran.fields(&["pass", "function", "verdict"]), ["instcombine f correct"]);
    at.run("audit a.txt --opt opt-22 --passes dce").exits(2).says("changes nothing");
}

#[test]
fn a_document_with_nothing_to_check_says_what_it_holds() {
    let patch =
        "@@ -1,2 +1,2 @@\n-  return DAG.getUNDEF(VT);\n+  return DAG.getPOISON(VT);\n\nhttps://example.com/pull/1\n";
    let at = Sandbox::new(&[
        ("patch.txt", patch),
        ("loose.txt", "x4: %5 = select i1 %4, i32 %3, i32 undef\n"),
        ("empty.txt", ""),
    ]);
    at.run("audit patch.txt")
        .exits(2)
        .says("no IR; a diff of 1 hunk; a change to C or C++")
        .says("1 link, not fetched");
    at.run("audit loose.txt").exits(2).says("1 instruction outside any whole function").says("llrefine lint");
    at.run("audit empty.txt").exits(2).says("nothing to check");
}

#[test]
fn pairs_are_saved_and_a_reply_is_written() {
    let at = Sandbox::new(&[("a.txt", DIFF)]);
    at.run("audit a.txt --emit saved --format markdown")
        .exits(1)
        .says("### Incorrect")
        .says("- **found** a diff")
        .says(WRONG);
    at.run("verify saved/1-f.src.ll saved/1-f.tgt.ll").exits(1);
    at.sh("llvm-as-22 saved/1-f.tgt.ll -o /dev/null").exits(0);
}

#[test]
fn a_legal_change_of_behaviour_names_its_cause() {
    let at = Sandbox::new(&[("a.ll", NULL_ARM), ("same.ll", &pair("", RIGHT).replace("mul", "mul nsw"))]);
    let change = &at.json("audit a.ll").exits(0).report()["results"][0]["behaviour_change"];
    assert_eq!([&change["flag"], &change["conditions"][0]], ["inbounds", "%q != @g"]);
    assert_eq!((&change["location"]["line"], &change["miscompile_without"]), (&6.into(), &true.into()));
    at.run("audit a.ll --fail-on behaviour-change")
        .exits(1)
        .says("without `inbounds` the transformation is a miscompile");
    at.run("verify a.ll --fail-on behaviour-change").exits(1).says("but behaviour changes");
    at.run("verify a.ll").exits(0);
    assert_eq!(at.json("audit same.ll --fail-on behaviour-change").exits(0).fields(&["behaviour_change"]), ["null"]);
}

#[test]
fn each_kind_of_licence_is_told_apart() {
    let cases = [
        ("%y = add nsw i8 %x, 1\n%r = icmp sgt i8 %y, %x", "`add nsw` gives poison"),
        ("%d = udiv i8 1, %x\n%r = icmp ne i8 %x, 0", "a division"),
        ("%y = lshr i8 1, %x\n%z = icmp ult i8 %x, 8\n%w = icmp eq i8 %y, 9\n%r = xor i1 %z, %w", "a shift"),
        ("%r = icmp ne i8 %x, 3\ncall void @llvm.assume(i1 %r)", "an assumption"),
        ("%v = load i8, ptr %p\n%r = icmp ne ptr %p, null", "null pointer"),
    ];
    for (body, cause) in cases {
        let head = |name: &str| format!("define i1 @{name}(i8 %x, ptr %p) {{");
        let text = format!("{}\n{body}\nret i1 %r\n}}\n{}\nret i1 true\n}}\n", head("src"), head("tgt"));
        Sandbox::new(&[("a.ll", &text)])
            .run("verify a.ll --fail-on behaviour-change")
            .exits(1)
            .says("but behaviour")
            .says(cause);
    }
}

#[test]
fn passes_can_fail_on_a_change_of_behaviour() {
    let at = Sandbox::new(&[(
        "a.ll",
        "define i1 @f(i8 %x) {\n  %y = add nsw i8 %x, 1\n  %r = icmp sgt i8 %y, %x\n  ret i1 %r\n}\n",
    )]);
    at.run("passes a.ll --opt opt-22 --passes instcombine").exits(0);
    at.run("passes a.ll --opt opt-22 --passes instcombine --fail-on behaviour-change")
        .exits(1)
        .says("`add nsw` gives poison");
}

#[test]
fn hints_are_verified() {
    let logic = |target: &str| {
        format!(
            "define i1 @src(i1 %a, i1 %b) {{\n %r = select i1 %a, i1 %b, i1 false\n ret i1 %r\n}}\ndefine i1 @tgt(i1 %a, i1 %b) {{\n %r = {target} i1 %a, %b\n ret i1 %r\n}}\n"
        )
    };
    let frozen = function("src", "%r = freeze i8 %x")
        + &function("tgt", "%r = add i8 %x, 0").replace("(i8 %x)", "(i8 noundef %x)");
    let cases = [
        (pair("", "%r = shl nuw i8 %x, 1"), "correct without `nuw` on %r"),
        (logic("and"), "correct if the target uses `freeze %b` in place of %b"),
        (frozen, "correct if %x is `noundef`"),
        (pair("", "%r = shl nuw nsw i8 %x, 1"), "null"),
        (logic("or"), "null"),
    ];
    for (text, hint) in cases {
        let at = Sandbox::new(&[("a.ll", &text)]);
        assert_eq!(at.json("verify a.ll --hints").exits(1).fields(&["hint"]), [hint], "{text}");
        assert_eq!(at.json("verify a.ll").fields(&["hint"]), ["null"]);
    }
}

/// Two functions that differ only in what they return.
fn printout(head: &str, body: &str, [source, target]: [&str; 2]) -> String {
    let side = |name, end| format!("{}\n#0:\n{body}\n  ret {end}\n}}\n", head.replace("@f", name));
    format!("----------------------------------------\n{}=>\n{}", side("@src", source), side("@tgt", target))
}

#[test]
fn each_form_of_the_printout_keeps_its_meaning() {
    let table = "@t = constant 4 bytes, align 1\n\ndefine i8 @f() {";
    let variadic = "declare i8 @g(ptr, ...)\n\n@g = constant ? bytes, exec, align 8\n\ndefine i8 @f() {";
    // The head, the body, and what the value `%r` is and is not.
    let forms = [
        ("define i8 @f(i8 noundef %a) noundef {", "%m = smax i8 noundef %a, 5\n%r = smin i8 %m, 5", "i8 5", "i8 4"),
        (
            "define i1 @f(i8 %a) {",
            "%#range_0_%a = !range i8 %a, i8 1, i8 9\n%r = icmp ult i8 %#range_0_%a, 9",
            "i1 1",
            "i1 0",
        ),
        ("define i1 @f(ptr %p) {", "%q = !nonnull ptr %p, welldefined\n%r = icmp eq ptr %q, null", "i1 0", "i1 1"),
        (
            "define i8 @f(* nonnull %p) {",
            "store i8 5, * nonnull %p, align 1\ncall void @g(* nonnull %p) nowrite nofree\n%r = load i8, * nonnull %p, align 1",
            "i8 5",
            "i8 6",
        ),
        (
            "define i1 @f() {",
            "%c = call i8 @g() nothrow range(i8 0, 4) memory(argmem: read, other: read)\n%r = icmp ult i8 %c, 4",
            "i1 1",
            "i1 0",
        ),
        (
            table,
            "store [2 x {i8, i8}] { { 1, 2 }, { 3, 4 } }, ptr @t, align 1\n%p = gep inbounds ptr @t, 2 x i64 1\n%r = load i8, ptr %p, align 1",
            "i8 3",
            "i8 2",
        ),
        ("define i8 @f() {", "%v = umax <2 x i8> { 1, 9 }, { 4, 2 }\n%r = reduce_add <2 x i8> %v", "i8 13", "i8 3"),
        ("define i2 @f() {", "%r = scmp i2 i8 255, 1", "i2 3", "i2 1"),
        (
            "define i1 @f() {",
            "%o = uadd_overflow {i8, i1, i24} 200, 100\n%r = extractvalue {i8, i1, i24} %o, 1",
            "i1 1",
            "i1 0",
        ),
        (
            "define float @f() {",
            "%t = trunc float 2.500000\n%r = fmin float %t, inf",
            "float 2.000000",
            "float 2.500000",
        ),
        ("define half @f() {", "%r = fadd half 0x3c00, 0x3c00, exceptions=ignore", "half 0x4000", "half 0x3c00"),
        ("define float @f() {", "%r = fpext bfloat 0x3fc0 to float", "float 0x3fc00000", "float 1.500001"),
        ("define i32 @f() {", "%r = bitcast float 0x7fa00001 to i32", "i32 2141192193", "i32 2145386497"),
        ("define i8 @f() {", "%r = fptosi fp128 0x40000000000000000000000000000000 to i8", "i8 2", "i8 0"),
        (
            "define half @f() {",
            "%v = <2 x half> { inf, -inf }\n%r = extractelement <2 x half> %v, i8 1",
            "half 0xfc00",
            "half 0x7c00",
        ),
        ("define i8 @f() {", "br label #1\n\n#1:\n%r = phi i8 [ 7, #0 ]", "i8 7", "i8 8"),
        (variadic, "%r = tail call i8 @g(ptr null, ...i8 1) range(i8 3, 4)", "i8 3", "i8 4"),
        ("define i1 @f() {", "%r = is.fpclass float -0.000000, i32 32", "i1 1", "i1 0"),
    ];
    for (head, body, right, wrong) in forms {
        let value = format!("{} %r", right.split(' ').next().unwrap());
        let [right, wrong] = [right, wrong].map(|constant| printout(head, body, [&value, constant]));
        let at = Sandbox::new(&[("right.txt", &right), ("wrong.txt", &wrong)]);
        at.run("audit right.txt").exits(0);
        at.run("audit wrong.txt").exits(1).says("Value mismatch");
    }
}

#[test]
fn listings_side_by_side_are_a_pair() {
    let longer = function("f", &format!("%a = add i8 %x, 0\n  {DOUBLE}"));
    let at =
        Sandbox::new(&[("a.ll", &longer), ("right.ll", &function("f", RIGHT)), ("wrong.ll", &function("f", WRONG))]);
    for filter in ["cat", "expand", "sed 's/\\t/    /g'"] {
        at.sh(&format!("diff -y a.ll right.ll | {filter} | llrefine audit -")).exits(0);
        at.sh(&format!("diff -y right.ll a.ll | {filter} | llrefine audit -")).exits(0);
        at.sh(&format!("diff -y a.ll wrong.ll | {filter} | llrefine audit -")).exits(1);
    }
    at.sh("pr -mt -w 100 right.ll wrong.ll | llrefine audit -").exits(1).says("<stdin>:2");
}

#[test]
fn the_passes_that_a_report_names_are_run() {
    let module = function("f", &format!("%dead = add i8 %x, 1\n  {DOUBLE}"));
    let passes = |prose: &str| {
        let at = Sandbox::new(&[("a.txt", &format!("{prose}\n\n{module}"))]);
        at.json("audit a.txt --opt opt-22").exits(0).fields(&["pass"])
    };
    assert_eq!(passes("Only ADCE touches this."), ["adce"]);
    assert_eq!(passes("Unlike InstCombine, `opt -S -passes=dce a.ll` keeps the product."), ["dce"]);
    assert!(passes("Nothing happens in mem2reg.").contains(&"instcombine".into()));
}
