//! `llrefine lint`.

use super::{Ran, Sandbox};

const SHADER: &str = "declare void @output(i32)
define void @dynamic(i32 %a, i32 %b, i32 %i) {
  %is0 = icmp eq i32 %i, 0
  %s0 = select i1 %is0, i32 %a, i32 undef
  %is1 = icmp ult i32 %i, -1
  %s1 = select i1 %is1, i32 %b, i32 %s0
  call void @output(i32 %s1)
  ret void
}
define void @masked(i32 %a, i32 %b, i32 %j) {
  %i = and i32 %j, 1
  %is0 = icmp eq i32 %i, 0
  %s0 = select i1 %is0, i32 %a, i32 undef
  %is1 = icmp eq i32 %i, 1
  %s1 = select i1 %is1, i32 %b, i32 %s0
  call void @output(i32 %s1)
  ret void
}
";

const INDEXED: &str =
    "define i32 @f(<2 x i32> %v, i32 %i) {\n  %r = extractelement <2 x i32> %v, i32 %i\n  ret i32 %r\n}\n";

/// These fields of each finding, by their JSON pointers.
fn findings(ran: Ran, fields: &[&str]) -> Vec<String> {
    let row = |finding: &serde_json::Value| {
        let cell = |field: &&str| finding.pointer(field).map_or("-".into(), |value| value.to_string().replace('"', ""));
        fields.iter().map(cell).collect::<Vec<_>>().join(" ")
    };
    ran.report()["findings"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn only_what_an_input_selects_is_found() {
    let at = Sandbox::new(&[("a.ll", SHADER)]);
    let found =
        findings(at.json("lint a.ll").exits(1), &["/function", "/line", "/kind", "/origin/line", "/input/2/value"]);
    assert_eq!(found, ["dynamic 7 call 4 #xffffffff (4294967295, -1)"]);
    at.run("lint a.ll --func masked").exits(0).says("0 findings");
    assert_eq!(findings(at.json("lint a.ll --operands").exits(1), &["/line", "/selectable"]), ["4 true", "13 false"]);
    for format in ["text", "sarif", "github", "junit", "markdown", "html"] {
        at.run(&format!("lint a.ll --format {format}")).exits(1).says("can reach this call");
    }
}

#[test]
fn each_origin_reaches_each_kind_of_read() {
    let array = "%a = alloca [2 x i32]\nstore [2 x i32] zeroinitializer, ptr %a\n%q = getelementptr inbounds i32, ptr %a, i32 %k\n%r = load i32, ptr %q";
    let cases: [(&str, &str, &[&str]); 14] = [
        ("%r = extractelement <2 x i32> <i32 1, i32 2>, i32 %x", "", &["index return"]),
        ("%k = and i32 %x, 1\n%r = extractelement <2 x i32> <i32 1, i32 2>, i32 %k", "", &[]),
        (
            "%a = alloca i32\n%r = load i32, ptr %a, !range !{i32 0, i32 2}, !noundef !{}\nstore i32 %r, ptr %p",
            "",
            &["uninitialised store", "uninitialised return"],
        ),
        ("%a = alloca i32\nstore i32 %x, ptr %a\n%r = load i32, ptr %a", "", &[]),
        (&format!("%k = and i32 %x, 3\n{array}"), "", &["out-of-bounds return"]),
        (&format!("%k = and i32 %x, 1\n{array}"), "", &[]),
        ("%r = add nsw i32 %x, 1", "", &[]),
        ("%r = add nsw i32 %x, 1", "--all", &["flag return"]),
        (
            "%u = shl i32 undef, %x\n%r = load i32, ptr %p\nswitch i32 %u, label %next []\nnext:",
            "",
            &["literal branch"],
        ),
        ("%v = insertelement <2 x i32> poison, i32 %x, i32 0\n%r = extractelement <2 x i32> %v, i32 0", "", &[]),
        (
            "%v = insertelement <2 x i32> poison, i32 %x, i32 0\n%w = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 3, i32 0>\n%r = extractelement <2 x i32> %w, i32 0",
            "",
            &["literal return"],
        ),
        ("%r = and i32 undef, 0", "", &[]),
        ("%r = freeze i32 poison", "", &[]),
        (
            "br label %loop\nloop:\n%i = phi i32 [0, %0], [%n, %loop]\n%r = phi i32 [0, %0], [undef, %loop]\n%n = add i32 %i, 1\n%more = icmp ult i32 %n, %x\nbr i1 %more, label %loop, label %done\ndone:",
            "",
            &["literal return"],
        ),
    ];
    for (body, flags, expected) in cases {
        let at = Sandbox::new(&[("a.ll", &format!("define i32 @f(i32 %x, ptr %p) {{\n{body}\nret i32 %r\n}}\n"))]);
        let ran = at.json(&format!("lint a.ll {flags}")).exits(i32::from(!expected.is_empty()));
        assert_eq!(findings(ran, &["/origin/kind", "/kind"]), expected, "{body}");
        at.run(&format!("lint a.ll {flags} --fix -o fixed.ll")).exits(0);
        at.run(&format!("lint fixed.ll {flags}")).exits(0);
    }
}

#[test]
fn a_fix_has_no_literal_and_refines_its_input() {
    let at = Sandbox::new(&[("a.ll", SHADER)]);
    at.run("lint a.ll --fix -o fixed.ll").exits(0).says("verified as a refinement");
    at.run("lint fixed.ll --operands").exits(0);
    at.run("verify a.ll fixed.ll").exits(0);
    at.sh("llvm-as-22 fixed.ll -o /dev/null").exits(0);
}

#[test]
fn dxils_unused_arguments_are_left_alone() {
    let body =
        "%v = call i32 @dx.op.loadInput.i32(i32 4, i32 undef)\ncall void @dx.op.storeOutput.i32(i32 5, i32 undef)";
    let declarations = "declare i32 @dx.op.loadInput.i32(i32, i32)\ndeclare void @dx.op.storeOutput.i32(i32, i32)";
    let at = Sandbox::new(&[("a.ll", &format!("define void @main() {{\n{body}\nret void\n}}\n{declarations}"))]);
    assert_eq!(findings(at.json("lint a.ll").exits(1), &["/line"]), ["3"]);
    assert_eq!(findings(at.json("lint a.ll --operands").exits(1), &["/line"]), ["2", "3"]);
    at.run("lint a.ll --fix").exits(0).says("(i32 4, i32 undef)").says("(i32 5, i32 0)");
}

#[test]
fn the_scalarizer_is_named() {
    let at = Sandbox::new(&[("a.ll", INDEXED)]);
    for flags in ["", "--operands"] {
        let ran =
            at.json(&format!("lint a.ll --opt opt-22 --passes 'instcombine,scalarizer,instnamer' {flags}")).exits(1);
        assert_eq!(findings(ran, &["/origin/kind", "/pass"]), ["literal scalarizer"]);
    }
    assert_eq!(findings(at.json("lint a.ll --opt opt-22 --passes instnamer"), &["/origin/kind", "/pass"]), ["index -"]);
}

#[test]
fn an_ill_formed_function_costs_only_itself() {
    let at =
        Sandbox::new(&[("a.ll", &format!("define void @bad() {{\n  ret i8 %none\n}}\n{INDEXED}")), ("empty.ll", "")]);
    at.run("lint a.ll").exits(1).says("a.ll:2").says("1 finding");
    at.run("lint empty.ll").exits(2).says("nothing to check");
}
