; expect: correct
; The callee neither writes nor keeps the pointer.
declare void @use(ptr)
declare void @tick()

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr captures(none) readonly %a)
  call void @tick()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr captures(none) readonly %a)
  call void @tick()
  ret i8 1
}
