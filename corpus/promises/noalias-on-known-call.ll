; expect: unknown
; Another thread may be writing the bytes that the call reads. The source then reads undef, and the target breaks `noalias`.
define void @src(ptr %p) {
  %copy = alloca i32
  call void @llvm.memmove.p0.p0.i64(ptr %copy, ptr %p, i64 4, i1 false)
  ret void
}

define void @tgt(ptr %p) {
  %copy = alloca i32
  call void @llvm.memmove.p0.p0.i64(ptr %copy, ptr noalias %p, i64 4, i1 false)
  ret void
}
