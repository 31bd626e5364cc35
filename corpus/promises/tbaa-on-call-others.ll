; expect: incorrect
; LangRef "tbaa Metadata": the tag promises that all that @f accesses is a float, also against the caller's accesses. So
; the pair is wrong.
declare void @f(ptr)

define void @src(ptr %p) {
  call void @f(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @f(ptr %p), !tbaa !2
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!1, !1, i64 0}
