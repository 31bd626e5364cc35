; expect: incorrect
; Undefined behaviour does not reach back over a call that may not return.
declare void @tick()

define i8 @src(i8 %x) {
  call void @tick()
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = udiv i8 1, %x
  call void @tick()
  ret i8 %r
}
