; expect: incorrect
; LangRef "noalias and alias.scope Metadata": the target says that the free does not touch what the load reads, so they
; may be swapped. So the pair is wrong.
declare void @free(ptr)

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p, !alias.scope !2
  call void @free(ptr %p), !noalias !2
  ret i8 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
