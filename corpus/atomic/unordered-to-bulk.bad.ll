; expect: incorrect
; An element-wise atomic copy may race with atomic accesses, and a plain copy may not.
define void @src(ptr %to, ptr %from) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 16, i32 4)
  ret void
}

define void @tgt(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 16, i1 false)
  ret void
}
