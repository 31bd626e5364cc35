; expect: incorrect
; The least number is no power of two to `sdiv`.

define i64 @src(i64 %x) {
  %r = sdiv exact i64 %x, -9223372036854775808
  ret i64 %r
}

define i64 @tgt(i64 %x) {
  %r = ashr exact i64 %x, 63
  ret i64 %r
}
