; RUN: opt < %s -passes='instcombine<no-verify-fixpoint>' -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OTHER
@g = global i8 0
declare void @use(i8)
define i8 @double(i8 %0) {
; CHECK-LABEL: define {{[^@]+}}@double
; CHECK-SAME: (i8 [[TMP0:%.*]]) {
; CHECK-NEXT:    [[TMP2:%.*]] = shl i8 [[TMP0]], 1
; CHECK-NEXT:    call void @use(i8 [[TMP2]]) #[[ATTR0:[0-9]+]]
; CHECK-NEXT:    ret i8 [[TMP2]]
  %2 = mul i8 %0, 2
  call void @use(i8 %2) nounwind
  ret i8 %2
}
define i8 @guarded(i1 %c) {
; CHECK-LABEL: @guarded(
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C:%.*]], label %[[YES:.*]], label %[[END:.*]]
; CHECK:       [[YES]]:
; CHECK-NEXT:    [[V:%.*]] = load i8, ptr @g, align 1, !range [[RNG0:![0-9]+]]
; CHECK-NEXT:    br label %[[END]]
; CHECK:       [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i8 [ [[V]], %[[YES]] ], [ 1, %[[ENTRY]] ]
; CHECK-NEXT:    ret i8 [[R]]
entry:
  br i1 %c, label %yes, label %end
yes:
  %v = load i8, ptr @g, !range !0
  br label %end
end:
  %r = phi i8 [ %v, %yes ], [ 1, %entry ]
  ret i8 %r
}
!0 = !{i8 0, i8 9}
; CHECK: attributes #[[ATTR0]] = { nounwind }
; CHECK: [[RNG0]] = !{i8 0, i8 9}
