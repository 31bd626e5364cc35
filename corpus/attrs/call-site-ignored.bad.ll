; expect: incorrect
; dead_on_return at the call makes what the callee wrote poison, and it is then returned.
declare void @fill(ptr)

define i32 @src() {
  %a = alloca i32
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  call void @fill(ptr dead_on_return %a)
  %v = load i32, ptr %a
  ret i32 %v
}
