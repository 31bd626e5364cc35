; expect: incorrect
; Wrong: the second store is tagged char, which aliases int: for q=p src returns 0 and tgt returns 1.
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
!4 = !{!2, !2, i64 0}
!5 = !{!1, !1, i64 0}
