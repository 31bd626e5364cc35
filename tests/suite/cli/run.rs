//! `llrefine run`, and the commands that replay counterexamples.

use super::{Sandbox, WRONG, pair};

const PROGRAM: &str = "@total = global i32 5
declare i32 @get(ptr)
declare void @abort() noreturn
define i32 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %at
  %old = load i32, ptr @total
  %new = add nsw i32 %old, %v
  store i32 %new, ptr @total
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %got = call i32 @get(ptr %p)
  %r = add i32 %got, %new
  ret i32 %r
}
define <2 x i8> @lanes(i8 %x, <2 x i8> %v, float %f) {
  %twice = add i8 %x, %x
  %even = mul i8 %x, 2
  %fixed = freeze i8 %x
  %double = fmul float %f, 2.0
  %r = insertelement <2 x i8> %v, i8 %fixed, i32 0
  ret <2 x i8> %r
}
define void @branch(i1 %c) {
  br i1 %c, label %stop, label %go
stop:
  call void @abort()
  unreachable
go:
  ret void
}
";

#[test]
fn a_run_follows_memory_calls_and_poison() {
    let at = Sandbox::new(&[("a.ll", PROGRAM)]);
    let ran = at.run("run a.ll @sum a 2 --memory 'a=i32 7,i32 -2' --answer '1=i32 100'").exits(0);
    ran.says("memory @total = i32 #x0000000a (10)")
        .says("event 1: call @get(ptr a)")
        .says("=> returns i32 #x0000006e (110)");
    at.run("run a.ll sum a 1 --memory '@total=i32 0x7fffffff' --memory 'a=i32 1'")
        .exits(0)
        .says("made here by `add nsw`");
    at.run("run a.ll sum a+4 2 --block a=size:8").exits(1).says("10 │ => undefined behaviour: an access out of bounds");
    at.run("run a.ll sum @total 1 --answer 1=unwinds").exits(0).says("(10)").says("=> unwinds");
    at.run("run a.ll sum a 0 --steps 100").exits(3).says("still running");
    assert_eq!(at.json("run a.ll sum null 1").exits(1).report()["end"]["kind"], "undefined");
}

#[test]
fn undef_is_a_set() {
    let at = Sandbox::new(&[("a.ll", PROGRAM)]);
    let ran = at.run("run a.ll lanes 'undef(0,1)' '<1,poison>' -1.5 --choose '%fixed=i8 1'").exits(0).says("(-3.0)");
    let ran = ran.says("%twice = undef(#x00 (0) or #x01 (1) or #x02 (2))").says("%even = undef(#x00 (0) or #x02 (2))");
    ran.says("returns <2 x i8> < #x01 (1), poison >");
    at.run("run a.ll lanes undef 0 0")
        .exits(0)
        .says("%twice = undef\n")
        .says("%even = undef, but #x0 under the mask #x1");
    at.run("run a.ll branch undef").exits(1).says("undefined behaviour");
    at.run("run a.ll branch true").exits(0).says("never returns");
}

#[test]
fn bad_arguments_are_explained() {
    let at = Sandbox::new(&[("a.ll", PROGRAM)]);
    for (words, message) in [
        ("sum a", "it takes 2 arguments (ptr, i32)"),
        ("lanes 300 0 0", "300 does not fit in 8 bits"),
        ("lanes 0 '<1,2,3>' 0", "has 2 lanes"),
        ("sum @none 1", "there is no @none"),
        ("sum a 1 --memory a=7", "expected a type and a value"),
        ("summ", "did you mean @sum"),
    ] {
        at.run(&format!("run a.ll {words}")).exits(2).says(message);
    }
}

/// The replay must end as the counterexample's target does, and the source must do otherwise.
#[test]
fn a_replay_reproduces_its_counterexample() {
    let cases = [
        ["%r = add i8 %x, %x", "%r = shl nsw i8 %x, 1"],
        ["%v = load i8, ptr %p\n%r = udiv i8 %v, 77", "%r = load i8, ptr %p, !range !{i8 0, i8 77}"],
        ["%q = load ptr, ptr %p\n%v = load i8, ptr %q\n%r = umax_v", "%r = add i8 0, 9"],
        ["%v = call i8 @get(ptr %p)\n%r = umax_v", "%v = call i8 @get(ptr %p)\n%r = add i8 0, 9"],
        ["%r = load i8, ptr %p\n%v = call i8 @get(ptr %p)", "%v = call i8 @get(ptr %p)\n%r = load i8, ptr %p"],
        ["%r = load i8, ptr %p", "%w = load i16, ptr %p, align 1\n%r = trunc i16 %w to i8"],
        ["%v = load volatile i8, ptr %p\n%r = umax_v", "%v = load volatile i8, ptr %p\n%r = add i8 0, 9"],
        ["%r = add i8 0, 0", "%r = freeze i8 poison"],
        ["store i8 %x, ptr %p\n%r = add i8 0, 0", "%r = add i8 0, 0"],
    ];
    for bodies in cases {
        let function = |(name, body): (&str, &str)| {
            format!("define i8 @{name}(i8 noundef %x, ptr noundef %p) {{\n{body}\nret i8 %r\n}}\n")
        };
        let text = ["src", "tgt"].into_iter().zip(bodies).map(function).collect::<String>();
        let text =
            text.replace("umax_v", "call i8 @llvm.umax.i8(i8 %v, i8 9)") + "declare i8 @get(ptr) willreturn nounwind\n";
        let at = Sandbox::new(&[("it's.ll", &text)]);
        for flag in ["", "--hints"] {
            let result = &at.json(&format!("verify \"it's.ll\" {flag}")).exits(1).report()["results"][0];
            let replay = format!("{} --quiet | sed 's/^ *[0-9]* //'", result["replay"].as_str().unwrap());
            let target = at.sh(&replay).says(result["counterexample"]["target"]["end"].as_str().unwrap());
            let source = at
                .sh(&replay.replace("@tgt", "@src"))
                .says(result["counterexample"]["source"]["end"].as_str().unwrap());
            assert!(replay.starts_with("llrefine run ") && source.out != target.out, "{replay}\n{text}");
        }
    }
}

#[test]
fn a_target_that_is_in_no_file_is_replayed_too() {
    let opt = "#!/bin/sh\nopt-22 \"$@\" | sed 's/shl i8/shl nsw i8/'\n";
    let at = Sandbox::new(&[("a.ll", &pair("", WRONG)), ("opt", opt)]);
    for command in ["verify a.ll --func src --passes instcombine --opt ./opt", "audit a.ll"] {
        at.sh(&at.json(command).exits(1).fields(&["replay"])[0]).exits(0).says("=> returns i8 poison");
    }
}

#[test]
fn a_counterexample_at_some_vscale_replays() {
    let function = |name: &str, lane: u32| {
        format!(
            "define i8 @{name}(<vscale x 2 x i8> noundef %v) vscale_range(1,4) {{\n  \
             %back = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)\n  \
             %r = extractelement <vscale x 2 x i8> {}, i32 {lane}\n  ret i8 %r\n}}\n",
            if lane == 0 { "%back" } else { "%v" }
        )
    };
    let at = Sandbox::new(&[("a.ll", &(function("src", 0) + &function("tgt", 1)))]);
    at.run("verify a.ll").exits(1).says("replay: llrefine run a.ll @tgt").says("--vscale=2");
    at.run("test a.ll").exits(1).says("vscale = 2");
    at.run("run a.ll @src '<1,2>'").exits(0).says("=> returns i8 #x02");
    at.run("run a.ll @src '<1,2,3,4>' --vscale 2").exits(0).says("=> returns i8 #x04");
    at.run("run a.ll @src '<1,2>' --vscale 4000").exits(2).says("has 8000 lanes");
}
