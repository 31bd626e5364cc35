; expect: incorrect
; The new tag says that the load cannot read the integer that the callee stored there.
define void @set(ptr %p) {
  store i32 5, ptr %p, !tbaa !3
  ret void
}
define i32 @src(ptr %p) {
  call void @set(ptr %p)
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @set(ptr %p)
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
