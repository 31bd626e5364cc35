; expect: incorrect
; With %x poison, dropping the freeze returns poison.
define i32 @src(i32 %x) {
  %f = freeze i32 %x
  %r = and i32 %f, 255
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = and i32 %x, 255
  ret i32 %r
}
