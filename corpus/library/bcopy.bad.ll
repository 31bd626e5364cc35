; expect: incorrect
; The ranges of bcopy may overlap.
declare void @bcopy(ptr, ptr, i64)

define void @src(ptr %s, ptr %d) {
  call void @bcopy(ptr %s, ptr %d, i64 4)
  ret void
}

define void @tgt(ptr %s, ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}
