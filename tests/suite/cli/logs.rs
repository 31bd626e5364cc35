//! Logs as compilers write them, and as people save them.

use super::*;
use std::io::Write;
use std::process::Stdio;

const PRINT: &str = "-mllvm -print-changed -mllvm -print-module-scope";

/// Makes `a.log`, whose first pass multiplies by the wrong number.
fn with_faulty_log(printing: &str) -> Sandbox {
    let at = Sandbox::new(&[("a.ll", &function("f", "%a = add i8 %x, 0\n%r = mul i8 %a, 2"))]);
    let opt = format!("opt-22 a.ll -passes=instsimplify,instcombine -disable-output -print-module-scope {printing}");
    at.sh(&format!("{opt} 2>&1 | sed 's/mul i8 %x, 2/mul i8 %x, 4/; s/shl i8 %x, 1/shl i8 %x, 2/' > a.log")).exits(0);
    at
}

#[test]
fn any_encoding_keeps_the_first_pass() {
    let at = with_faulty_log("-print-changed");
    for save in ["cat", "iconv -t UTF-16", "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'"] {
        let ran = at.sh(&format!("{save} a.log | llrefine passes --log - --format json")).exits(1);
        assert_eq!(ran.fields(&["pass", "verdict"]), ["instsimplify incorrect", "instcombine correct"], "{save}");
    }
}

#[test]
fn what_a_log_hides_is_said() {
    for printing in ["-print-changed=diff", "-print-changed=cdiff-quiet"] {
        with_faulty_log(printing).run("passes --log a.log").exits(2).says("the log holds diffs");
    }
    let ran = with_faulty_log("-print-changed=quiet").run("passes --log a.log");
    ran.says("instsimplify is not checked: no IR is printed before it");
}

#[test]
fn the_budget_ends_a_log_that_stays_open() {
    let at = with_faulty_log("-print-changed");
    let mut command = at.command(PROGRAM);
    let arguments = ["passes", "--log", "-", "--budget", "3s"];
    let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut log = child.stdin.take().unwrap();
    log.write_all(at.read("a.log").as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn each_module_of_a_log_stands_alone() {
    let source = |n| format!("int main(void) {{ return {n}; }}\nint only{n}(int x) {{ return x; }}\n");
    let at = Sandbox::new(&[("a.c", &source(1)), ("b.c", &source(2))]);
    at.sh(&format!("clang-22 -O1 -g -c a.c b.c {PRINT} 2> a.log")).exits(0);
    let ran = at.json("passes --log a.log").exits(0).says("clang version 22.");
    let results = ran.fields(&["pass", "function", "source"]);
    for (function, file) in [("only1", "a.c"), ("only2", "b.c")] {
        assert!(results.contains(&format!(r#"sroa {function} {{"file":"{file}","line":2}}"#)), "{results:?}");
    }
}

#[test]
fn instrumentation_is_listed_and_not_blamed() {
    let at = Sandbox::new(&[("a.c", "int get(int *p) { return *p + 1; }")]);
    for (flag, pass) in [
        ("-fsanitize=address", "asan"),
        ("-fsanitize=thread", "tsan"),
        ("-fsanitize-coverage=trace-pc", "sancov-module"),
        ("-fprofile-generate", "pgo-instr-gen"),
    ] {
        at.sh(&format!("clang-22 -O1 -c a.c {flag} {PRINT} 2> a.log")).exits(0);
        at.run("passes --log a.log --fail-on miscompile").exits(0).says(&format!("{pass} is not checked"));
    }
}
