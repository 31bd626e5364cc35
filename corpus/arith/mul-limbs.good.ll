; expect: correct
; Right: the three partial products of the 32-bit halves sum to x*y modulo 2^64.
define i64 @src(i64 noundef %x, i64 noundef %y) {
  %xl = and i64 %x, 4294967295
  %yl = and i64 %y, 4294967295
  %xh = lshr i64 %x, 32
  %yh = lshr i64 %y, 32
  %ll = mul nuw i64 %xl, %yl
  %lh = mul nuw i64 %xl, %yh
  %hl = mul nuw i64 %xh, %yl
  %mid = add i64 %lh, %hl
  %up = shl i64 %mid, 32
  %r = add i64 %up, %ll
  ret i64 %r
}

define i64 @tgt(i64 noundef %x, i64 noundef %y) {
  %r = mul i64 %x, %y
  ret i64 %r
}
