; expect: incorrect
; A plain place may change in a call.
declare void @tick()

define i8 @src(ptr %p) {
  %a = load i8, ptr %p
  call void @tick()
  %b = load i8, ptr %p
  ret i8 %b
}

define i8 @tgt(ptr %p) {
  %a = load i8, ptr %p
  call void @tick()
  ret i8 %a
}

!0 = !{}
