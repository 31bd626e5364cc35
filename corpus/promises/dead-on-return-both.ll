; expect: incorrect
; LangRef "dead_on_return": what is written through %p becomes poison. The source writes through %q, and the caller sees
; 1. So the pair is wrong.

define void @src(ptr dead_on_return dereferenceable(1) %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  store i8 1, ptr %q
  ret void
}

define void @tgt(ptr dead_on_return dereferenceable(1) %p, ptr %q) {
  store i8 1, ptr %p
  ret void
}
