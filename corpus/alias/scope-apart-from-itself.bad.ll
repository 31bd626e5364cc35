; expect: incorrect
; One access may be both in a scope and apart from it. Two may not.
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
define void @src(ptr %p) {
  store i64 1, ptr %p, !noalias !0, !alias.scope !0
  store atomic i32 0, ptr %p release, align 4
  ret void
}
define void @tgt(ptr %p) {
  store i64 1, ptr %p, !noalias !0
  store atomic i32 0, ptr %p release, align 4, !alias.scope !0
  ret void
}
