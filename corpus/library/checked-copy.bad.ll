; expect: incorrect
; A check that fails aborts.
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)

define ptr @src(ptr %d, ptr %s) {
  %r = call ptr @__memcpy_chk(ptr %d, ptr %s, i64 8, i64 7)
  ret ptr %r
}

define ptr @tgt(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 8, i1 false)
  ret ptr %d
}
