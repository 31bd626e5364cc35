; expect: correct
; The scopes say what the callee's `noalias` said, so %p = %q is no counterexample.
define void @copy(ptr noalias %a, ptr noalias %b) {
  %x = load i8, ptr %a
  store i8 %x, ptr %b
  ret void
}

define void @src(ptr %p, ptr %q) {
  call void @copy(ptr %p, ptr %q)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i8, ptr %p, !alias.scope !2
  store i8 %x, ptr %q, !noalias !2
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
