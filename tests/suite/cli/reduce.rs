//! `llrefine reduce`.

use super::{RIGHT, Sandbox, pair};
use llrefine::reduce::{Case, families};
use llrefine_num::Rng;

/// Repeated edges, a loop, an exception, memory and an intrinsic, around one `{fault}`.
const BODY: &str = "(i32 %k, i32 %x, ptr %a, ptr %b) personality ptr @personality {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %a10 = getelementptr inbounds i32, ptr %a, i32 10
  switch i32 %k, label %done [
    i32 1, label %other
    i32 2, label %join
    i32 7, label %join
    i32 9, label %done
  ]
other:
  %got = invoke i32 @get(ptr nonnull %b) to label %join unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
join:
  %p = phi ptr [ %a10, %entry ], [ %a10, %entry ], [ %b, %other ]
  %n = phi i32 [ %k, %entry ], [ %k, %entry ], [ %got, %other ]
  %small = icmp ult i32 %n, 3
  br i1 %small, label %loop, label %loop
loop:
  %i = phi i32 [ 0, %join ], [ 0, %join ], [ %next, %loop ]
  %v = load i32, ptr %slot
  %big = call i32 @llvm.umax.i32(i32 %v, i32 %i)
  %w = {fault} i32 %big, 1
  store volatile i32 %w, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ %x, %entry ], [ %x, %entry ], [ %next, %loop ]
  ret i32 %r
}
";
const HEAD: &str = "declare i32 @get(ptr)\ndeclare i32 @personality(...)\n";

fn function(name: &str, fault: &str) -> String {
    format!("define i32 @{name}{}", BODY.replace("{fault}", fault))
}

fn instructions(text: &str) -> usize {
    text.lines().filter(|line| line.starts_with("  ")).count()
}

#[test]
fn the_fault_is_all_that_is_left() {
    let [source, target] = ["shl", "shl nsw"].map(|fault| format!("{HEAD}{}", function("f", fault)));
    let at = Sandbox::new(&[("source.ll", &source), ("target.ll", &target)]);
    at.run("reduce source.ll target.ll -o small.ll").exits(0).says("reduced from 42 instructions");
    let small = at.read("small.ll");
    assert!(instructions(&small) <= 6 && small.contains("shl nsw i8") && small.contains("shl i8"), "{small}");
    assert_eq!(
        at.json("verify small.ll").exits(1).fields(&["reason"]),
        at.json("verify source.ll target.ll").fields(&["reason"])
    );
    at.sh("llvm-as-22 small.ll -o /dev/null").exits(0);
}

#[test]
fn the_input_of_a_pass_is_reduced() {
    let opt = "#!/bin/sh\nopt-22 \"$@\" | sed 's/= shl i/= shl nsw i/'\n";
    let at = Sandbox::new(&[("a.ll", &format!("{HEAD}{}", function("f", "shl"))), ("opt", opt)]);
    let small = at.run("reduce a.ll --opt ./opt --passes verify").exits(0).out;
    assert!(instructions(&small) <= 6 && small.contains("shl nsw") && small.contains("@src"), "{small}");
}

#[test]
fn a_correct_pair_is_nothing_to_reduce() {
    Sandbox::new(&[("a.ll", &pair("", RIGHT))]).run("reduce a.ll").exits(2).says("no pair is incorrect");
}

/// Walks at random from candidate to candidate, and has LLVM read each.
#[test]
fn every_candidate_is_well_formed() {
    let text = format!("{HEAD}{}{}", function("src", "shl"), function("tgt", "shl nsw"));
    let start =
        Case { module: llrefine_ir::parse::parse(&text).unwrap().module, names: vec!["src".into(), "tgt".into()] };
    let (at, families, mut seen) = (Sandbox::new(&[]), families(), std::collections::BTreeSet::new());
    for seed in 0..40 {
        let (mut rng, mut case) = (Rng::new(seed), start.clone());
        for _ in 0..12 {
            let changes = families[rng.below(families.len() as u64) as usize](&case);
            let chosen = changes.chunks(1 + rng.below(3) as usize).nth(rng.below(changes.len() as u64) as usize);
            let chosen = chosen.map(|all| if all.iter().all(|one| one.combines()) { all } else { &all[..1] });
            case = chosen.and_then(|chosen| case.changed(chosen)).unwrap_or(case);
            seen.insert(case.module.to_string());
        }
    }
    seen.iter().enumerate().for_each(|(number, text)| at.write(&format!("{number}.ll"), text));
    at.sh("for file in *.ll; do llvm-as-22 $file -o /dev/null || { cat $file; exit 1; }; done").exits(0);
    let with_repeats = seen.iter().filter(|text| text.lines().any(|line| line.matches(", %entry ]").count() > 1));
    assert!(seen.len() > 80 && with_repeats.count() > 20, "{} candidates", seen.len());
}

#[test]
fn an_innocent_change_does_not_become_the_fault() {
    let side = |name: &str, predicate: &str, division: &str| {
        format!(
            "define i8 @{name}(i8 noundef %x, i8 noundef %y) {{\n  %c = icmp {predicate} i8 %x, %y\n  %b = zext i1 %c to i8\n  \
             %a = add i8 %x, %b\n  %n = lshr i8 %a, 1\n  %r = {division} i8 %n, 3\n  ret i8 %r\n}}\n"
        )
    };
    let at = Sandbox::new(&[("a.ll", &(side("src", "ult", "sdiv") + &side("tgt", "ule", "udiv")))]);
    let small = at.run("reduce a.ll").exits(0).out;
    assert!(instructions(&small) == 4 && small.contains("icmp ule"), "{small}");
}

/// Plants a fault in what InstCombine makes.
const FAULTY_OPT: &str = "#!/bin/sh\nopt-19 \"$@\" | sed 's/= shl i/= shl nsw i/'\n";

#[test]
fn an_older_opt_gets_ir_that_it_reads() {
    let module = "define i8 @f(ptr nocapture %p, i8 %x) {\n  %s = alloca i8\n  call void @llvm.lifetime.start.p0(i64 1, ptr %s)\n  \
                  %r = mul i8 %x, 2\n  store i8 %r, ptr %p\n  ret i8 0\n}\n";
    let at = Sandbox::new(&[("a.ll", module), ("opt", FAULTY_OPT)]);
    let ran = at.run("reduce a.ll --opt ./opt --passes instcombine -o small.ll").exits(0);
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    at.sh("opt-19 -disable-output small.ll").exits(0);
}

#[test]
fn the_error_of_opt_is_shown() {
    let opt = "#!/bin/sh\n[ \"$1\" = --version ] && exit 0\n[ -e ran ] && echo 'error: tired' >&2 && exit 1\n: > ran\n\
               opt-22 \"$@\" | sed 's/= shl i/= shl nsw i/'\n";
    let at = Sandbox::new(&[("a.ll", &super::function("f", RIGHT)), ("opt", opt)]);
    at.run("reduce a.ll --opt ./opt --passes verify").exits(2).says("error: tired");
}

#[test]
fn a_c_file_is_reduced_to_the_pass_to_blame() {
    let c = "char *f(char *__attribute__((align_value(8))) p, int *n) { ++*n; return __builtin_align_down(p - 1, 8); }";
    let at = Sandbox::new(&[("a.c", c), ("right.c", "int f(int x) { return x * 2; }")]);
    let ran = at.run("reduce a.c --clang clang-22 --opt opt-22").exits(0).says("the pass to blame is instcombine");
    assert!(instructions(&ran.out) <= 8 && ran.out.contains("ptrmask.p0.i64"), "{}", ran.out);
    at.run("reduce right.c --clang clang-22 --opt opt-22").exits(2).says("no change is incorrect");
}
