; expect: incorrect
; Wrong: with %k = -1, src computes -32 srem -29 = -3 but tgt returns 3.
define i6 @src(i6 noundef %k) {
  %num = shl nsw i6 %k, 5
  %den = mul nsw i6 %k, 29
  %r = srem i6 %num, %den
  ret i6 %r
}

define i6 @tgt(i6 noundef %k) {
  %r = mul nsw i6 %k, -3
  ret i6 %r
}
