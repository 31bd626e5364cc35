; expect: incorrect
; A tail call must not use its caller's stack.
declare void @use(ptr)

define void @src(ptr %p) {
  %a = alloca i8
  call void @use(ptr %a)
  ret void
}

define void @tgt(ptr %p) {
  %a = alloca i8
  tail call void @use(ptr %a)
  ret void
}
