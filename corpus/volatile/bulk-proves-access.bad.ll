; expect: incorrect
; A volatile memset may touch what is not memory, so it does not show that a plain load is defined.
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  ret void
}

define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  %v = load i8, ptr %p
  ret void
}
