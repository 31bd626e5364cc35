; llrefine passes volatile-memset.ll --passes=memcpyopt --opt opt-22
;
; MemCpyOpt shortens a volatile `memset` that a `memcpy` overwrites in part, and makes it plain.
; LangRef "Volatile Memory Accesses": the number of volatile operations may not change.
define void @fill(ptr noalias noundef %to, ptr noalias noundef %from) {
  call void @llvm.memset.p0.i64(ptr %to, i8 -1, i64 4, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 1, i1 false)
  ret void
}
