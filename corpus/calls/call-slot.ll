; expect: unknown
; A call fills the destination of a copy at once. That is right, but one local then stands for two.

declare void @fill(ptr captures(none)) memory(argmem: write) nounwind
declare void @use(ptr)

define void @src() {
  %to = alloca [16 x i8]
  %slot = alloca [16 x i8]
  call void @fill(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 16, i1 false)
  call void @use(ptr %to)
  ret void
}

define void @tgt() {
  %to = alloca [16 x i8]
  %slot = alloca [16 x i8]
  call void @fill(ptr %to)
  call void @use(ptr %to)
  ret void
}
