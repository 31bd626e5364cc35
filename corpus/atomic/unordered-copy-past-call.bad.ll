; expect: incorrect unknown
; After the call, another thread may be writing the bytes that the copy writes back.
declare void @share(ptr)
define void @src(ptr writable dereferenceable(4) %p) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %p, i64 4, i32 4)
  call void @share(ptr %p)
  ret void
}
define void @tgt(ptr writable dereferenceable(4) %p) {
  call void @share(ptr %p)
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %p, i64 4, i32 4)
  ret void
}
