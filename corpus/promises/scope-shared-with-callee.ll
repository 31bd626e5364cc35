; expect: unknown
; LangRef "noalias and alias.scope Metadata": a scope whose name is a string "can be combined across functions and
; translation units". After inlining, the caller's accesses with !noalias meet this one. So the pair is wrong.

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

!0 = !{!"domain"}
!1 = !{!"scope", !0}
!2 = !{!1}
