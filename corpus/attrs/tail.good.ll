; expect: correct
; The callee is given nothing on the stack.
declare void @use(ptr)

define void @src(ptr %p) {
  %a = alloca i8
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  %a = alloca i8
  tail call void @use(ptr %p)
  ret void
}
