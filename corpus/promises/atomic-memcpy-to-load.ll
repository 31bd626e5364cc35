; expect: unknown
; LangRef "llvm.memcpy.element.unordered.atomic": a sequence of unordered loads and stores. InstCombine makes this
; change. So the pair is right.

define void @src(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 2 %p, ptr align 2 %q, i64 1, i32 1)
  ret void
}

define void @tgt(ptr noalias %p, ptr noalias %q) {
  %v = load atomic i8, ptr %q unordered, align 1
  store atomic i8 %v, ptr %p unordered, align 1
  ret void
}
