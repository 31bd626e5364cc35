; expect: incorrect
; The target's tag says that the place is constant, yet the function writes it.
define i32 @src(ptr %p) {
  store i32 5, ptr %p, !tbaa !2
  %v = load i32, ptr %p, !tbaa !2
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  store i32 5, ptr %p, !tbaa !2
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!1, !1, i64 0, i64 1}
