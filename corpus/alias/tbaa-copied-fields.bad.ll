; expect: incorrect
; Wrong: the second field is a float, which %r may point to, and its copy is tagged int.
; row: metadata tbaa.struct
define void @src(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
  store float 0.0, ptr %r, align 4, !tbaa !5
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !6
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
  store float 0.0, ptr %r, align 4, !tbaa !5
  %q.second = getelementptr i8, ptr %q, i64 4
  %p.second = getelementptr i8, ptr %p, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 4, i1 false), !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p.second, ptr align 4 %q.second, i64 4, i1 false), !tbaa !4
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{i64 0, i64 4, !4, i64 4, i64 4, !5}
