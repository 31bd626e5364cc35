; expect: unknown
; LangRef calls a fill of no bytes a no-op, and also keeps every volatile operation. So this is not refuted, nor proved.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 true)
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
