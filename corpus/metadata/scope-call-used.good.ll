; expect: correct
; The call is promised to stay out of the scope of the store, so the stored value can be forwarded.
declare void @f()

define i32 @src(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @f(), !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @f(), !noalias !2
  ret i32 1
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
