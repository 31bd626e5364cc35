; expect: unknown
; LangRef "nosync": a volatile access counts as synchronisation. So the pair is wrong.

define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true)
  ret void
}

define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true) nosync
  ret void
}
