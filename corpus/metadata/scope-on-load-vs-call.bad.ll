; expect: incorrect
; The load joins a scope that the call is promised to stay out of, yet the callee may write the place.
declare void @f(ptr)

define i32 @src(ptr %p) {
  call void @f(ptr %p), !noalias !2
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  call void @f(ptr %p), !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
