; expect: incorrect
; LangRef "noalias": the second call passes %r twice, and @two writes through both. So the pair is wrong.

define void @two(ptr noalias %a, ptr noalias %b) {
  store i8 1, ptr %a
  store i8 2, ptr %b
  ret void
}

define void @src(ptr %p, ptr %q, ptr %r) {
  call void @two(ptr %p, ptr %q)
  store i8 2, ptr %r
  ret void
}

define void @tgt(ptr %p, ptr %q, ptr %r) {
  call void @two(ptr %p, ptr %q)
  call void @two(ptr %r, ptr %r)
  ret void
}
