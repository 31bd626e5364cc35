; expect: incorrect
; LangRef "writable": the bytes are stored back on entry, and @c is constant. So the pair is wrong.
@c = constant [2 x i8] c"a\00"

define void @src(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @c, i64 1, i1 false)
  ret void
}

define void @tgt(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr writable dereferenceable(1) @c, i64 1, i1 false)
  ret void
}
