; expect: correct
; Right: the store's noalias list covers every scope of the load, so the load may move above the store.
; row: metadata alias.scope
; row: metadata noalias
define i32 @src(ptr noundef %p, ptr noundef %q) {
  store i32 7, ptr %q, align 4, !noalias !3
  %r = load i32, ptr %p, align 4, !alias.scope !3
  ret i32 %r
}

define i32 @tgt(ptr noundef %p, ptr noundef %q) {
  %r = load i32, ptr %p, align 4, !alias.scope !3
  store i32 7, ptr %q, align 4, !noalias !3
  ret i32 %r
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"a"}
!2 = distinct !{!2, !0, !"b"}
!3 = !{!1, !2}
