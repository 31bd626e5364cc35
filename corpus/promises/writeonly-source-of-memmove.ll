; expect: unknown
; LangRef "writeonly" and "memory(write)": "Reading the location prior to writing it results in a poison value", which
; is not undefined behaviour. The source fills %p with poison and returns. So the pair is wrong.
define void @src(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr writeonly %q, i64 8, i1 false)
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  unreachable
}
