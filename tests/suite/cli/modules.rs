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
}

#[test]
fn an_ill_formed_function_leaves_the_module_undecided() {
    let broken = format!("{SCALED}define i8 @g() {{\n  ret i8 %missing\n}}\n");
    let sandbox = Sandbox::new(&[("a.ll", &broken), ("b.ll", &broken)]);
    assert_eq!(sandbox.json("verify --module a.ll b.ll").exits(2).fields(&["verdict"]), ["unknown"]);
}

#[test]
fn passes_and_lit_take_an_interprocedural_change_as_a_whole() {
    let test = format!("; RUN: opt -passes=ipsccp -S < %s | FileCheck %s\n{SCALED}");
    let sandbox = Sandbox::new(&[("a.ll", &test)]);
    for command in ["passes a.ll --passes ipsccp", "lit a.ll"] {
        assert_eq!(sandbox.json(command).exits(0).fields(&["function", "verdict"]), [" correct"], "{command}");
    }
}
