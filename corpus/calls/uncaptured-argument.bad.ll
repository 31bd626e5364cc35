; expect: incorrect
; An argument that is not captured can still be written during the call.
declare void @use(ptr)
declare void @tick()

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr captures(none) %a)
  call void @tick()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr captures(none) %a)
  call void @tick()
  ret i8 1
}
