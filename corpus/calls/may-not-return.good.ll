; expect: correct
; The division stays behind the call.
declare void @tick()

define i8 @src(i8 %x) {
  call void @tick()
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  call void @tick()
  %r = icmp eq i8 %x, 1
  %z = zext i1 %r to i8
  ret i8 %z
}
