; expect: incorrect
; LangRef "initializes": bytes in the range that are not written become undef. The memset writes one byte, and its call
; promises four. So the pair is wrong.

define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  ret void
}

define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr initializes((0, 4)) %p, i8 0, i64 1, i1 false)
  ret void
}
