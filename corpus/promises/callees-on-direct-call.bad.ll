; expect: incorrect
; LangRef "callees Metadata": a callee that is not listed is undefined behaviour.
declare void @a()
declare void @b()

define void @src() {
  call void @a()
  ret void
}

define void @tgt() {
  call void @a(), !callees !0
  ret void
}

!0 = !{ptr @b}
