; expect: incorrect
; The merged load keeps the int tag, so it may no longer see a float that the caller stored.
define i32 @src(i1 noundef %c, ptr %p) {
  br i1 %c, label %yes, label %no
yes:
  %a = load i32, ptr %p, !tbaa !3
  ret i32 %a
no:
  %b = load i32, ptr %p, !tbaa !4
  ret i32 %b
}

define i32 @tgt(i1 noundef %c, ptr %p) {
  %a = load i32, ptr %p, !tbaa !3
  ret i32 %a
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
