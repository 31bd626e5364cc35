; expect: incorrect unknown
; %p may point to errno, which @g writes, and the added scopes make that undefined.
declare void @g() memory(errnomem: write) nounwind willreturn
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @src(ptr %p) {
  call void @g()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  call void @g(), !noalias !2
  %r = load i32, ptr %p, !alias.scope !2
  ret i32 %r
}
