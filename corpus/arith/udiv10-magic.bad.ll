; expect: incorrect
; Wrong: ceil(2^64 / 10) is too coarse for large x: x=18446744073709551609 gives 1844674407370955160 in src and 1844674407370955161 in tgt.
define i64 @src(i64 noundef %x) {
  %r = udiv i64 %x, 10
  ret i64 %r
}

define i64 @tgt(i64 noundef %x) {
  %w = zext i64 %x to i128
  %m = mul nuw i128 %w, 1844674407370955162
  %h = lshr i128 %m, 64
  %r = trunc nuw i128 %h to i64
  ret i64 %r
}
