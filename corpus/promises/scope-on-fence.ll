; expect: unknown
; LangRef "noalias and alias.scope Metadata": the target says that the fence does not bear on the load, so LLVM may
; hoist the load above the acquire. So the pair is wrong.

define i8 @src(ptr %p) {
  fence acquire
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  fence acquire, !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
