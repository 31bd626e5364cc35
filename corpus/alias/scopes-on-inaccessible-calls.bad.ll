; expect: incorrect unknown
; @h may read the inaccessible memory that @g writes, which the added scopes make undefined.
declare void @g() memory(inaccessiblemem: readwrite)
declare i32 @h() memory(inaccessiblemem: read)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @src() {
  call void @g()
  %r = call i32 @h()
  ret i32 %r
}

define i32 @tgt() {
  call void @g(), !noalias !2
  %r = call i32 @h(), !alias.scope !2
  ret i32 %r
}
