; expect: correct
; Two unnamed structs that differ only in their third field are different types, so the load may be hoisted.
define i32 @src(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [3 x i32], ptr %q, i32 %i
  store i32 %i, ptr %at, !tbaa !6
  %v = load i32, ptr %p, !tbaa !5
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q, i32 %n) {
entry:
  %v = load i32, ptr %p, !tbaa !5
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [3 x i32], ptr %q, i32 %i
  store i32 %i, ptr %at, !tbaa !6
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!"", !1, i64 0, !1, i64 4, !1, i64 8}
!4 = !{!"", !1, i64 0, !1, i64 4, !2, i64 8}
!5 = !{!3, !1, i64 0}
!6 = !{!4, !1, i64 0}
