; expect: incorrect
; Another thread may update the elements that are copied atomically, which `noalias` rules out.
define void @src(ptr %p) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %p, i64 8, i32 4)
  ret void
}
define void @tgt(ptr noalias %p) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %p, i64 8, i32 4)
  ret void
}
