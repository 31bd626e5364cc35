; expect: incorrect
; A tail call may not access its caller's byval argument.
define void @src(ptr %out, ptr byval(i64) %in) {
   call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 8, i1 false)
  ret void
}

define void @tgt(ptr %out, ptr byval(i64) %in) {
  tail call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 8, i1 false)
  ret void
}
