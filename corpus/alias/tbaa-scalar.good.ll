; expect: correct
; Right: TBAA says a float store cannot alias an int access, so the stored 1 is forwarded.
; row: metadata tbaa
define i32 @src(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p, align 4, !tbaa !4
  store float 0.0, ptr %q, align 4, !tbaa !5
  %r = load i32, ptr %p, align 4, !tbaa !4
  ret i32 %r
}

define i32 @tgt(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p, align 4, !tbaa !4
  store float 0.0, ptr %q, align 4, !tbaa !5
  ret i32 1
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
