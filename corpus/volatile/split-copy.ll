; expect: unknown
; LangRef does not say which accesses a volatile copy makes.

define void @src(ptr noundef %to, ptr noundef %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 1, i1 true)
  ret void
}

define void @tgt(ptr noundef %to, ptr noundef %from) {
  %byte = load volatile i8, ptr %from
  store volatile i8 %byte, ptr %to
  ret void
}
