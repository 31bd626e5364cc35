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
