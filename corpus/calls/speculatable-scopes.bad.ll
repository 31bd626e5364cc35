; expect: incorrect
; @g may read what the store wrote, which the added scopes make undefined.
declare i32 @g(ptr) speculatable memory(argmem: read) nounwind willreturn
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @src(ptr %p) {
  store i32 1, ptr %p
  %r = call i32 @g(ptr %p)
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  %r = call i32 @g(ptr %p), !noalias !2
  ret i32 %r
}
