; expect: incorrect
; Wrong: src multiplies the low halves in i32 and loses their carry: for x=y=65536 src returns 0 and tgt 4294967296.
define i64 @src(i64 noundef %x, i64 noundef %y) {
  %xl = and i64 %x, 4294967295
  %yl = and i64 %y, 4294967295
  %xh = lshr i64 %x, 32
  %yh = lshr i64 %y, 32
  %x32 = trunc i64 %x to i32
  %y32 = trunc i64 %y to i32
  %ll32 = mul i32 %x32, %y32
  %ll = zext i32 %ll32 to i64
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
