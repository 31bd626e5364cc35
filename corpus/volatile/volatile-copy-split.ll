; expect: unknown
; SROA turns a volatile copy into a volatile load and store, and the copy's own store need not return either.
define void @src(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 4, i1 true)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  %v = load volatile i32, ptr %q, align 4
  store volatile i32 %v, ptr %p, align 4
  ret void
}
