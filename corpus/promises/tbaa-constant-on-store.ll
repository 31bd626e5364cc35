; expect: incorrect
; LangRef "tbaa Metadata": the constant flag says that the location is never written, so the tagged store is undefined.
; So the pair is wrong.

define void @src(ptr %p) {
  store i8 1, ptr %p, !tbaa !2
  ret void
}

define void @tgt(ptr %p) {
  store i8 1, ptr %p, !tbaa !3
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!1, !1, i64 0, i64 1}
