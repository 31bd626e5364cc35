; expect: incorrect
; LangRef "noalias": memory that is modified "by any means" is not accessed through other pointers. %q may be %p, and is
; freed. LLVM would sink the load past the free. So the pair is wrong.
declare void @free(ptr)

define i8 @src(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  call void @free(ptr %q)
  ret i8 %v
}

define i8 @tgt(ptr noalias %p, ptr %q) {
  %v = load i8, ptr %p
  call void @free(ptr %q)
  ret i8 %v
}
