; expect: correct
; An exact division by a power of two is a shift.

define i64 @src(i64 %x) {
  %r = sdiv exact i64 %x, 8
  ret i64 %r
}

define i64 @tgt(i64 %x) {
  %r = ashr exact i64 %x, 3
  ret i64 %r
}
