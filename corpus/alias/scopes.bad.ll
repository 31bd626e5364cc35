; expect: incorrect
; Wrong: the noalias list covers only one of the load's two scopes in the domain: for q=p, *p=0 src returns 7 and tgt returns 0.
; row: metadata alias.scope
; row: metadata noalias
define i32 @src(ptr noundef %p, ptr noundef %q) {
  store i32 7, ptr %q, align 4, !noalias !4
  %r = load i32, ptr %p, align 4, !alias.scope !3
  ret i32 %r
}

define i32 @tgt(ptr noundef %p, ptr noundef %q) {
  %r = load i32, ptr %p, align 4, !alias.scope !3
  store i32 7, ptr %q, align 4, !noalias !4
  ret i32 %r
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"a"}
!2 = distinct !{!2, !0, !"b"}
!3 = !{!1, !2}
!4 = !{!1}
