; expect: correct
; Freezing a noundef value changes nothing.
define i32 @src(i32 noundef %x) {
  %f = freeze i32 %x
  %r = and i32 %f, 255
  ret i32 %r
}

define i32 @tgt(i32 noundef %x) {
  %r = and i32 %x, 255
  ret i32 %r
}
