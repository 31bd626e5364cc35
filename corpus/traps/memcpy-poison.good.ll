; expect: correct
; A copy of no bytes does nothing.

define void @src(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 0, i1 false)
  ret void
}

define void @tgt(ptr %d, ptr %s) {
  ret void
}
