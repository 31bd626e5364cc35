//! Syntax from after LLVM 22.

use super::*;

/// `@src` and `@tgt` are both `%r = body`, and `@src1` and `@tgt1` need nothing of `rest`.
fn verdicts(body: &str, rest: &str) -> Vec<String> {
    let text = format!("{}{}{rest}\n{}", function("src", body), function("tgt", body), pair("1", WRONG));
    let ran = Sandbox::new(&[("a.ll", &text)]).json("verify a.ll").exits(1);
    assert!(ran.report()["errors"].is_null(), "{}", ran.err);
    ran.fields(&["verdict"])
}

#[test]
fn what_is_unknown_costs_only_the_functions_that_reach_it() {
    let (call, load) = ("%r = call i8 @g(ptr null)", "%r = load i8, ptr @g");
    for (body, rest) in [
        ("%r = bitreflect i8 %x", ""),
        ("%r = add tiny i8 %x, 1", ""),
        ("%b = bitcast i8 %x to b8\n%r = bitcast b8 %b to i8", ""),
        ("%f = sitofp nsz i8 %x to float\n%r = fptosi float %f to i8", ""),
        ("%r = atomicrmw rotate ptr null, i8 1 monotonic", ""),
        (call, "declare i8 @g(ptr dead_on_return(8))"),
        (call, "declare i8 @g(ptr) nofuture"),
        (call, "declare warpcc i8 @g(ptr)"),
        (
            call,
            "declare i8 @g(ptr) #0\nattributes #0 = { nounwind nofuture(1) memory(scratch: read, argmem: none) cold }",
        ),
        (call, "define internal i8 @g(ptr %p) nofuture\n{\n  ret i8 0\n}"),
        (call, "define i8 @g(ptr %p) {\n  %v = load i8, ptr @h\n  ret i8 %v\n}\n@h = global b8 0"),
        ("%r = call i8 @g() #0", "declare i8 @g()\nattributes #0 = { nofuture }"),
        ("%r = call i8 @llvm.new(i8 %x)", "declare i8 @llvm.new(i8 tiny)"),
        (load, "@g = global i8 0, align 1, nofuture"),
        (load, "@g = alias i8, ptr @h\n@h = global [2 x b8] zeroinitializer"),
        ("%p = alloca %T\n%r = load i8, ptr %p", "%T = type { b8, i8 }"),
        ("%r = add i8 %x, 0, !new !0", "!0 = !{b8 0}"),
    ] {
        assert_eq!(verdicts(body, rest), ["unsupported", "incorrect"], "{body} {rest}");
        assert_eq!(verdicts(DOUBLE, rest), ["correct", "incorrect"], "{rest}");
    }
}

#[test]
fn a_slip_is_still_an_error() {
    for body in ["%r = ad i8 %x, 1", "%r = add nws i8 %x, 1", "%r = add exact i8 %x, 1"] {
        Sandbox::new(&[("a.ll", &pair("", body))]).run("verify a.ll --fail-on miscompile").exits(2).says("a.ll:6");
    }
}

#[test]
fn trunk_is_read_as_what_it_means_in_22() {
    let at = Sandbox::new(&[]);
    let printed = |text: &str| {
        at.write("a.ll", text);
        at.run("parse a.ll").exits(0).out
    };
    let attributes = |list: &str| printed(&format!("declare void @f() {list}"));
    for (trunk, old) in [
        ("memory(read, target_mem: none)", "memory(read, target_mem0: none, target_mem1: none)"),
        ("denormal_fpenv(preservesign)", r#""denormal-fp-math"="preserve-sign,preserve-sign""#),
        ("denormal_fpenv(float: positivezero|ieee)", r#""denormal-fp-math-f32"="positive-zero,ieee""#),
        ("nounwind nooutline prefalign(16)", "nounwind"),
    ] {
        assert_eq!(attributes(trunk), attributes(old));
    }
    for (ty, trunk, old) in [
        ("float", "1.000000e-01", "0x3FB99999A0000000"),
        ("float", "f0x3F800001", "0x3FF0000020000000"),
        ("float", "-0x1.8p+1", "-3.0"),
        ("double", "+inf", "0x7FF0000000000000"),
        ("half", "-qnan", "0xHFE00"),
        ("half", "+nan(0x1)", "0xH7E01"),
        ("double", "+snan(0x1)", "0x7FF0000000000001"),
        ("x86_fp80", "1.500000e+00", "0xK3FFFC000000000000000"),
        ("x86_fp80", "+qnan", "0xK7FFFC000000000000000"),
        ("fp128", "+nan(0xDEADBEEF)", "0xL00000000DEADBEEF7FFF800000000000"),
        ("ppc_fp128", "-inf", "0xMFFF00000000000000000000000000000"),
        ("ppc_fp128", "2.000000e+00", "0xM40000000000000000000000000000000"),
    ] {
        assert_eq!(
            printed(&format!("@g = global {ty} {trunk}")),
            printed(&format!("@g = global {ty} {old}")),
            "{trunk}"
        );
    }
    assert_eq!(printed("module asm(target_cpu: \"x\")\n \"a\"\n \"b\""), printed("module asm \"a\"\nmodule asm \"b\""));
    assert_eq!(printed("@g = global b8 0\n"), "@g = global b8 0\n");
    for wrong in ["half 1.0e+9", "half f0x3C", "half +snan(0x0)", "half +nan(0x200)", "i8 0, nofuture"] {
        at.write("a.ll", &format!("@g = global {wrong}"));
        at.run("parse a.ll").exits(2);
    }
}
