; expect: unknown
; LangRef "returned": callers may use %p for the result. That has %p's address and %q's provenance, and %p may be one
; past another object. So the pair is wrong.

define ptr @src(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  ret ptr %q
}

define ptr @tgt(ptr returned %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  ret ptr %q
}
