//! `passes`, with real releases of `opt`.

use super::*;

const PROGRAM_IN_C: &str = "
static int twice(int x) { int y = x; return y + y; }
int f(int *p, int n) { *p = twice(n); return *p - n; }";

/// `sroa` removes the slot, `instcombine` makes a shift, and `function-attrs` adds attributes.
const SLOT: &str = "define i8 @f(i8 noundef %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  %r = mul i8 %y, 2
  ret i8 %r
}\n";
const PIPELINE: &str = "'--passes=function(sroa,instcombine),cgscc(function-attrs)'";

/// LLVM 19 drops the select, and keeps the `range` that only the select made harmless.
const ROUND_UP: &str = "define i16 @round_up(i16 noundef %n) {
  %zeros = call range(i16 1, 17) i16 @llvm.ctlz.i16(i16 %n, i1 false)
  %bits = sub i16 16, %zeros
  %power = shl i16 1, %bits
  %less = add i16 %n, -1
  %fits = icmp ult i16 %less, -2
  %r = select i1 %fits, i16 %power, i16 1
  ret i16 %r
}
declare i16 @llvm.ctlz.i16(i16, i1)\n";

#[test]
fn a_planted_fault_is_blamed_on_its_pass_alone() {
    let faulty = "#!/bin/sh\nopt-22 \"$@\" 2>&1 | sed 's/shl i8/lshr i8/' >&2\n";
    let at = Sandbox::new(&[("a.ll", SLOT), ("opt", faulty)]);
    let ran = at.json(&format!("passes a.ll {PIPELINE} --opt ./opt")).exits(1);
    assert_eq!(ran.fields(&["pass", "verdict"]), ["sroa correct", "instcombine incorrect", "function-attrs correct"]);
    at.sh(&ran.fields(&["replay"])[1]).exits(0).says("=> returns i8 #x");
    at.run("verify llrefine-out/2-f.src.ll llrefine-out/2-f.tgt.ll").exits(1).says("llrefine-out/2-f.tgt.ll");
    at.sh("llvm-as-22 llrefine-out/2-f.src.ll && llvm-as-22 llrefine-out/2-f.tgt.ll").exits(0);
    at.run(&format!("passes a.ll {PIPELINE} --opt ./opt")).says("First pass to blame: #2 instcombine @f");
}

#[test]
fn a_real_miscompile_fails_the_gate_until_it_is_fixed() {
    let at = Sandbox::new(&[("a.ll", ROUND_UP)]);
    at.run("passes a.ll --passes=instcombine --opt opt-19").exits(1).says("#1 instcombine @round_up");
    at.run("passes a.ll --passes=instcombine --opt opt-22").exits(0);
}

#[test]
fn c_goes_through_clang_with_or_without_debug_info() {
    let at = Sandbox::new(&[("a.c", PROGRAM_IN_C)]);
    let changes = |more: &str| {
        let ran = at.run(&format!("passes a.c -O2 --format json --fail-on miscompile --clang clang-22 {more}"));
        ran.exits(0).fields(&["pass", "function", "verdict"])
    };
    let plain = changes("");
    assert!(plain.contains(&"sroa twice correct".into()) && plain.iter().any(|change| change.starts_with("inline f")));
    assert_eq!(changes("-- -g"), plain);
    assert_eq!(changes("--keep-debug-info -- -g"), plain);
}

#[test]
fn a_large_module_gives_the_same_changes() {
    let with_loop = "define void @g(i8 %n) {\n br label %l\nl:\n %i = phi i8 [0, %0], [%j, %l]\n %j = add i8 %i, 1\n \
                     %c = icmp ult i8 %j, 9\n br i1 %c, label %l, label %e\ne:\n ret void\n}\n";
    let small = format!("{SLOT}{with_loop}");
    let at = Sandbox::new(&[("small.ll", &small), ("large.ll", &(small.clone() + &"; padding\n".repeat(5000)))]);
    let changes = |file: &str| {
        let pipeline = "'--passes=function(sroa,loop(loop-deletion),simplifycfg,instcombine)'";
        at.json(&format!("passes {file} --opt opt-22 {pipeline}")).fields(&["change", "pass", "function"])
    };
    assert_eq!(changes("small.ll"), ["1 sroa f", "2 instcombine f", "3 loop-deletion g", "4 simplifycfg g"]);
    assert_eq!(changes("large.ll"), changes("small.ll"));
}

#[test]
fn a_chosen_function_gets_the_pairs_of_a_whole_run() {
    let module = SLOT.to_string() + &function("g", "%r = call i8 @f(i8 %x)") + &"; padding\n".repeat(5000);
    let at = Sandbox::new(&[("a.ll", &module)]);
    let command = "passes a.ll --opt opt-22 '--passes=function(sroa,instcombine),cgscc(inline)'";
    at.run(command).exits(0);
    assert_eq!(at.json(&format!("{command} --func g")).fields(&["pass", "cached"]), ["inline true"]);
}

#[test]
fn a_chosen_function_that_is_inlined_away_is_no_miscompile() {
    let callee = function("callee", DOUBLE).replace("define", "define internal");
    let callers = function("g", "%r = call i8 @callee(i8 %x)") + &function("h", &format!("call i8 @g(i8 0)\n{DOUBLE}"));
    let at = Sandbox::new(&[("a.ll", &(callee + &callers))]);
    at.run("passes a.ll --opt opt-22 '--passes=cgscc(inline,function(instcombine))' --func callee,h").exits(0);
}

#[test]
fn saved_logs_of_each_kind() {
    let at = Sandbox::new(&[("a.ll", SLOT), ("empty.log", "no IR\n")]);
    for version in [19, 22] {
        for (flags, skipped) in [
            ("-print-changed -print-module-scope", 0),
            ("-print-changed", 0),
            ("-print-after-all -print-module-scope", 1),
            ("-print-after-all", 1),
        ] {
            at.sh(&format!("opt-{version} a.ll {PIPELINE} {flags} -disable-output 2> a.log")).exits(0);
            let changes = at.json("passes --log a.log").exits(0).fields(&["pass"]);
            assert_eq!(changes, ["sroa", "instcombine", "function-attrs"][skipped..], "{flags}");
        }
    }
    at.run("passes --log empty.log").exits(2).says("holds no IR");
    at.sh("head -n 2 a.log | llrefine passes --log -").exits(2).says("the log ends inside @f");
}

#[test]
fn a_crashing_or_hanging_opt_is_reported_as_that() {
    let crashing = "#!/bin/sh\nopt-22 \"$@\"\nkill -SEGV $$\n";
    let at = Sandbox::new(&[("a.ll", SLOT), ("crashing", crashing), ("hanging", "#!/bin/sh\nexec sleep 600\n")]);
    let ran = at.json("passes a.ll --passes=sroa --opt ./crashing").exits(2).says("crashed with signal 11");
    assert_eq!(ran.verdicts(), ["f correct"]);
    at.run("passes a.ll --opt ./hanging --opt-timeout 200ms").exits(2).says("hung");
    at.run("passes a.ll --opt ./absent").exits(2).says("cannot run ./absent");
    at.run("passes a.ll --passes=nonsense").exits(2).says("unknown pass name");
}

#[test]
fn one_function_of_many_is_checked() {
    let source: String =
        (0..20).map(|n| format!("int f{n}(int x, int y) {{ return x * {n} > y ? x : y; }}\n")).collect();
    let at = Sandbox::new(&[("a.c", &source)]);
    let ran = at.json("passes a.c --clang clang-22 --opt opt-22 --func f7").exits(0);
    assert!(ran.verdicts().len() > 2 && ran.verdicts().iter().all(|result| result == "f7 correct"));
    assert_eq!(ran.report()["results"][0]["source"]["line"], 8);
}

#[test]
fn clangs_flags_shape_the_pipeline_and_write_no_file() {
    let source = "void f(int *restrict a, int *restrict b) { a[0] += b[0]; a[1] += b[1]; a[2] += b[2]; a[3] += b[3]; }";
    let at = Sandbox::new(&[("a.c", source), ("a.o", "object")]);
    let vectorizes = |flags: &str| {
        let ran = at.run(&format!("passes a.c --clang clang-22 --opt opt-22 --format json -- {flags}")).exits(0);
        ran.fields(&["pass"]).contains(&"slp-vectorizer".into())
    };
    assert!(vectorizes("-c -o a.o -MD -MF a.d") && !vectorizes("-fno-slp-vectorize"));
    assert!(at.read("a.o") == "object" && !at.path("a.d").exists());
    at.run("passes a.c --clang clang-22 --opt opt-19 -- -fno-slp-vectorize").says("clang makes of -fno-slp-vectorize");
}

#[test]
fn a_miscompile_has_its_source_line_and_its_name() {
    let source = "namespace geo {\nunsigned twice(unsigned x) {\n  unsigned y = x;\n  return y * 2;\n}\n}\n";
    let faulty = "#!/bin/sh\n[ \"$1\" = --version ] && exec opt-19 --version\nopt-22 \"$@\" 2>&1 | sed 's/shl i32/shl nuw i32/' >&2\n";
    let at = Sandbox::new(&[("a.cpp", source), ("opt", faulty)]);
    let command = "passes a.cpp --clang clang-22 --opt ./opt --passes=sroa,instcombine";
    at.run(command)
        .exits(1)
        .says("incorrect  #2 instcombine geo::twice(unsigned int)  a.cpp:4")
        .says("LLVM version 19.");
    at.run(&format!("{command} --format github")).says("::error file=a.cpp,line=4,");
    at.run(&format!("{command} --skip-pass instcombine")).exits(0).says("instcombine is not checked");
}
