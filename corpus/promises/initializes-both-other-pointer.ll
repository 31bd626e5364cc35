; expect: incorrect
; LangRef "initializes": "only holds for the memory accessed via this pointer parameter", and bytes not written through
; it become undef on return. The target stores only through %q. So the pair is wrong.

define void @src(ptr initializes((0, 1)) %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  store i8 1, ptr %p
  store i8 1, ptr %q
  ret void
}

define void @tgt(ptr initializes((0, 1)) %p, ptr %q) {
  store i8 1, ptr %q
  ret void
}
