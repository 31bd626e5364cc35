//! `--module`, and the commands that use it by themselves.

use super::Sandbox;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/modules");

/// Both callers pass 6.
const SCALED: &str = "define internal i32 @scale(i32 %x, i32 %k) noinline {
  %r = mul i32 %x, %k
  ret i32 %r
}
define i32 @f(i32 noundef %x) {
  %a = call i32 @scale(i32 %x, i32 6)
  %b = call i32 @scale(i32 %a, i32 6)
  ret i32 %b
}
";

/// A file has sections that each start with `;--- `. One named `source` is followed by its targets, each named by its
/// verdict and the reason for that. An `unproved` target is wrong, but no counterexample need be found.
#[test]
fn the_corpus_has_its_verdicts() {
    let (sandbox, mut count, mut wrong) = (Sandbox::new(&[]), 0, Vec::new());
    for file in std::fs::read_dir(CORPUS).unwrap().map(|entry| entry.unwrap().path()) {
        for section in std::fs::read_to_string(&file).unwrap().split(";--- ").skip(1) {
            let (heading, module) = section.split_once('\n').unwrap();
            sandbox.write(if heading == "source" { "source.ll" } else { "target.ll" }, module);
            let Some((expected, _)) = heading.split_once(':') else { continue };
            let ran = sandbox.json("verify --module --timeout 60s source.ll target.ll");
            let verdict = ran.fields(&["verdict"]).concat();
            let is_unproved = ["unknown", "incorrect"].contains(&&*verdict) && ran.code != 2;
            if verdict != expected && !(expected == "unproved" && is_unproved) {
                wrong.push(format!("{}: {heading}\n  {:?}", file.display(), ran.fields(&["verdict", "reason"])));
            }
            count += 1;
        }
    }
    assert!(count > 80 && wrong.is_empty(), "of {count}:\n{}", wrong.join("\n"));
}

#[test]
fn plain_verify_keeps_its_meaning_and_points_to_the_flag() {
    let sandbox = Sandbox::new(&[("a.ll", SCALED), ("b.ll", &SCALED.replace("%x, %k", "%x, 6"))]);
    sandbox.run("verify a.ll b.ll").exits(1).says("--module");
    let results = sandbox.json("verify --module a.ll b.ll").exits(0).fields(&["verdict", "assumptions"]);
    assert_eq!(results, ["correct []"]);
    sandbox.run("verify --module a.ll").exits(2).says("needs a target");
    sandbox.run("verify --module --func f a.ll b.ll").exits(2);
}

#[test]
fn a_counterexample_is_a_sequence_of_calls() {
    let source = "@g = internal global i8 0
define void @set(i8 noundef %x) {\n  store i8 %x, ptr @g\n  ret void\n}
define i8 @get() {\n  %v = load i8, ptr @g\n  ret i8 %v\n}\n";
    let sandbox = Sandbox::new(&[("a.ll", source), ("b.ll", &source.replace("ret i8 %v", "ret i8 0"))]);
    sandbox.run("verify --module a.ll b.ll").exits(1).says("a client calls @set(%call1.x), then calls @get()");
    let replay = sandbox.json("verify --module a.ll b.ll").fields(&["replay"]).concat();
    assert!(replay.starts_with("llrefine run b.ll --module @set "), "{replay}");
    sandbox.sh(&replay).exits(0).says("returns i8 #x00 (0)");
    sandbox.run("run a.ll --module @set 5 @get").exits(0).says("returns i8 #x05 (5)");
}

#[test]
fn run_plays_a_client_with_a_callback_after_the_constructors() {
    let module = "@g = internal global i8 0\n@seen = global i8 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
declare void @hook()
define internal void @start() {\n  store i8 7, ptr @g\n  ret void\n}
define void @add(i8 %x) {\n  %v = load i8, ptr @g\n  %w = add i8 %v, %x\n  store i8 %w, ptr @g\n  ret void\n}
define void @visit() {\n  call void @hook()\n  %v = load i8, ptr @g\n  store i8 %v, ptr @seen\n  ret void\n}\n";
    let sandbox = Sandbox::new(&[("a.ll", module)]);
    sandbox.run("run a.ll --module @visit @seen").exits(0).says("returns i8 #x07 (7)");
    sandbox.sh("llrefine run a.ll --module @visit @seen --hook '@hook=@add 2'").exits(0).says("returns i8 #x09 (9)");
    sandbox.run("run a.ll --module @start").exits(2).says("no client can call it");
    sandbox.run("run a.ll --module @seen @visit").exits(2).says("after the last step");
    sandbox.run("run a.ll --module @add").exits(2).says("takes 1 arguments");
}

#[test]
fn an_ill_formed_function_leaves_the_module_undecided() {
    let broken = format!("{SCALED}define i8 @g() {{\n  ret i8 %missing\n}}\n");
    let sandbox = Sandbox::new(&[("a.ll", &broken), ("b.ll", &broken)]);
    assert_eq!(sandbox.json("verify --module a.ll b.ll").exits(2).fields(&["verdict"]), ["unknown"]);
}

#[test]
fn passes_audit_and_lit_take_an_interprocedural_change_as_a_whole() {
    let test = format!("; RUN: opt -passes=ipsccp -S < %s | FileCheck %s\n{SCALED}");
    let sandbox =
        Sandbox::new(&[("a.ll", &test), ("report.txt", &format!("Is `opt -passes=ipsccp` right here?\n{SCALED}"))]);
    let results = |command| sandbox.json(command).exits(0).fields(&["function", "verdict"]);
    assert_eq!(results("lit a.ll"), [" correct"]);
    assert_eq!(results("passes a.ll --passes ipsccp"), ["scale correct", " correct"]);
    assert_eq!(results("audit report.txt"), ["scale correct", " correct"]);
}

fn log_of_ipsccp(before: &str, after: &str) -> String {
    let head = "source_filename = \"a\"";
    format!("*** IR Dump At Start ***\n{head}\n{before}*** IR Dump After IPSCCPPass on [module] ***\n{head}\n{after}")
}

#[test]
fn a_function_that_is_not_proved_costs_no_other_its_result() {
    let before = format!("{SCALED}define i8 @odd(i8 %x) {{\n  ret i8 %x\n}}\n");
    let after = before.replace("%x, %k", "%x, 6").replace("ret i8 %x", "ret i8 0");
    let sandbox = Sandbox::new(&[("a.log", &log_of_ipsccp(&before, &after))]);
    let results = sandbox.json("passes --log a.log").exits(1).fields(&["function", "verdict"]);
    assert_eq!(results, ["scale correct", "odd incorrect", " incorrect"]);
}

#[test]
fn no_function_is_correct_by_a_fact_that_was_not_proved() {
    let before = SCALED.replace("%a, i32 6", "%a, i32 7");
    let sandbox = Sandbox::new(&[("a.log", &log_of_ipsccp(&before, &before.replace("%x, %k", "%x, 6")))]);
    let results = sandbox.json("passes --log a.log").exits(1).fields(&["function", "verdict"]);
    assert_eq!(results, ["scale unknown", " incorrect"]);
}
