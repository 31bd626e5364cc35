; expect: incorrect
; The target's tags say that the volatile store and the load are apart, yet they use one pointer.
define i32 @src(ptr %p) {
  store volatile i32 5, ptr %p
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  store volatile i32 5, ptr %p, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
