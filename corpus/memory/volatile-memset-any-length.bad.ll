; expect: incorrect
; The length may be zero, but need not be.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 true)
  ret void
}

define void @tgt(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  ret void
}
