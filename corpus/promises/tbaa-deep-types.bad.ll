; expect: incorrect
; LangRef "tbaa Metadata": the two "x" types have different ancestors three levels up, so they are apart, and the target
; is undefined when %p is %q.

define void @src(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !9
  store i8 2, ptr %q, !tbaa !9
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !9
  store i8 2, ptr %q, !tbaa !10
  ret void
}

!0 = !{!"root"}
!1 = !{!"left", !0, i64 0}
!2 = !{!"right", !0, i64 0}
!3 = !{!"z", !1, i64 0}
!4 = !{!"z", !2, i64 0}
!5 = !{!"y", !3, i64 0}
!6 = !{!"y", !4, i64 0}
!7 = !{!"x", !5, i64 0}
!8 = !{!"x", !6, i64 0}
!9 = !{!7, !7, i64 0}
!10 = !{!8, !8, i64 0}
