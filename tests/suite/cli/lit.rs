//! `lit`: RUN lines, CHECK lines and git.

use super::*;

const TEST: &str = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s
; RUN: opt < %s -passes=dce -S; touch ran-a-shell
; RUN: llc < %s
define i8 @blessed(i8 %x.1) {
; CHECK-LABEL: @blessed(
; CHECK-NEXT:    [[R:%.*]] = shl nsw i8 [[X_1:%.*]], 1
; CHECK-NEXT:    ret i8 [[R]]
  %r = mul i8 %x.1, 2
  ret i8 %r
}
define i8 @blocks(i1 %c, ptr %p) {
; CHECK-LABEL: define i8 @blocks(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[END:.*]]
; CHECK:       [[THEN]]:
; CHECK-NEXT:    [[V:%.*]] = load i8, ptr [[P]], align 1, !range [[RNG0:![0-9]+]]
; CHECK-NEXT:    br label %[[END]]
; CHECK:       [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i8 [ [[V]], %[[THEN]] ], [ 0, %[[ENTRY]] ]
; CHECK-NEXT:    ret i8 [[R]]
entry:
  br i1 %c, label %then, label %end
then:
  %v = load i8, ptr %p, align 1
  br label %end
end:
  %r = phi i8 [ %v, %then ], [ 0, %entry ]
  ret i8 %r
}
define i8 @numbered(i1 %0) {
; CHECK-LABEL: @numbered(
; CHECK-NEXT:    br i1 [[TMP0:%.*]], label [[TMP2:%.*]], label [[END:%.*]]
; CHECK:       2:
; CHECK-NEXT:    br label [[END]]
; CHECK:       end:
; CHECK-NEXT:    [[R:%.*]] = phi i8 [ 1, [[TMP2]] ], [ 0, [[TMP1:%.*]] ]
; CHECK-NEXT:    ret i8 [[R]]
  %r = zext i1 %0 to i8
  ret i8 %r
}
define i8 @partial(i8 %x) {
; CHECK-LABEL: @partial(
; CHECK: ret i8 0
  ret i8 0
}
";

#[test]
fn run_lines_are_followed_without_a_shell() {
    let at = Sandbox::new(&[("t/a.ll", TEST)]);
    let ran = at.json("lit t --opt opt-22").exits(0);
    assert_eq!(ran.fields(&["pass", "verdict"]), ["instcombine correct"; 4]);
    assert_eq!(ran.report()["skipped"].as_array().unwrap().len(), 2);
    at.run("lit t --opt opt-22").says("skipped  t/a.ll:3: it runs `llc`, not opt");
    assert!(!at.path("ran-a-shell").exists());
}

#[test]
fn check_lines_become_the_target() {
    let at = Sandbox::new(&[("a.ll", TEST), ("globals.ll", &format!("{TEST}; CHECK: [[RNG0]] = !{{i8 0, i8 2}}\n"))]);
    let ran = at.json("lit a.ll --from-checks").exits(1).says("@partial is not checked").says("do not spell out");
    // Branching on `%0` is undefined when it is poison, and extending it is not.
    assert_eq!(ran.verdicts(), ["blessed incorrect", "blocks correct", "numbered incorrect"]);
    assert_eq!(ran.report()["results"][0]["location"]["line"], 6);
    assert_eq!(at.json("lit globals.ll --from-checks --func blocks").verdicts(), ["blocks incorrect"]);
}

#[test]
fn git_picks_the_changed_tests() {
    let at = Sandbox::new(&[("t/same.ll", TEST), ("t/edited.ll", TEST)]);
    at.sh("git init -q && git add t && git -c user.name=test -c user.email=test@example.com commit -qm tests").exits(0);
    at.run("lit t --changed-since HEAD").exits(0).says("no test has changed");
    at.write("t/edited.ll", &format!("{TEST}\n"));
    at.write("t/new.ll", TEST);
    assert_eq!(at.json("lit t --changed-since HEAD --func partial").fields(&["file"]), ["t/edited.ll", "t/new.ll"]);
    at.run("lit t --changed-since nowhere").exits(2).says("nowhere");
}

fn test_of(directives: &str) -> String {
    format!("{directives}\n{}", function("f", DOUBLE))
}

#[test]
fn only_a_refusal_or_an_expected_failure_of_opt_is_skipped() {
    let opt = "#!/bin/sh\ncase \"$*\" in\n*gvn*) echo 'LLVM ERROR: out of fuel' >&2; exit 1;;\n*sccp*) exit 1;;\n\
               *dse*) kill -ABRT $$;;\nesac\nexec opt-22 \"$@\"\n";
    let at = Sandbox::new(&[("opt", opt), ("t/good.ll", &test_of("; RUN: opt %s -passes=instcombine"))]);
    for (directives, code) in [
        ("; RUN: opt %s -passes=gvn", 2),
        ("; RUN: opt %s -passes=sccp", 2),
        ("; RUN: opt %s -passes=dse", 2),
        ("; RUN: opt %s -passes=dse\n; XFAIL: target=mips{{.*}}", 2),
        ("; RUN: opt %s -passes=dse\n; REQUIRES: x86-registered-target", 2),
        ("; RUN: opt %s -passes=dse\n; XFAIL: *", 0),
        ("; RUN: opt %s -passes=dse\n; UNSUPPORTED: true", 0),
        ("; RUN: opt %s -passes=dce -unheard-of", 0),
        ("; RUN: opt %s '-passes=instcombine<unheard-of>'", 0),
    ] {
        at.write("t/other.ll", &test_of(directives));
        let ran = at.json("lit t --opt ./opt").exits(code);
        assert_eq!(ran.report()[if code == 0 { "skipped" } else { "errors" }][0]["location"]["file"], "t/other.ll");
    }
}

#[test]
fn definitions_are_substituted_up_to_the_end() {
    let directives = "; DEFINE: %{p} = dce\n; RUN: opt %s -p %{p}\n; REDEFINE: %{p} = gvn\n; RUN: opt %s -passes=%{p}\n\
                      ; END.\n; RUN: opt %s -passes=sccp";
    let at = Sandbox::new(&[("t/A.LL", &test_of(directives))]);
    let ran = at.json("lit t --opt opt-22").exits(0).says("LLVM version 22.");
    assert_eq!(ran.fields(&["pass"]), ["-p dce", "gvn"]);
}

#[test]
fn only_known_passes_run() {
    let opt = "#!/bin/sh\necho \"$@\" >> \"$(dirname \"$0\")/ran\"\nexec opt-22 \"$@\"\n";
    let directives = "; RUN: opt %s -passes=dce\n; RUN: opt %s -passes=dce,count-visits\n; RUN: opt %s -p dot-cfg";
    let at = Sandbox::new(&[("opt", opt), ("a.ll", &test_of(directives))]);
    at.run("lit a.ll --opt ./opt").exits(0).says("`count-visits` is not known to touch only the IR");
    assert!(!at.read("ran").contains("count-visits") && !at.read("ran").contains("dot-cfg"));
    let allowed = at.json("lit a.ll --opt ./opt --allow-pass count-visits").exits(0);
    assert_eq!(allowed.fields(&["pass"]), ["dce", "dce,count-visits"]);
}
