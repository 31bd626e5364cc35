; expect: incorrect
; A shift into the sign bit wraps where the product by the least number does not.
define i8 @src(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %r = shl nsw i8 %x, 7
  ret i8 %r
}
