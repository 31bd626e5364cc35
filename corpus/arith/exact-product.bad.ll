; expect: incorrect
; Without the flags, the product may wrap.
define i1 @src_square(i32 %a) {
  %y = or i32 %a, 1
  %m = mul i32 %y, %y
  %r = icmp sgt i32 %m, 0
  ret i1 %r
}
define i1 @tgt_square(i32 %a) {
  ret i1 true
}

define i64 @src_divided(i64 noundef %a, i64 noundef %b) {
  %m = mul i64 %a, %b
  %r = udiv i64 %m, %b
  ret i64 %r
}
define i64 @tgt_divided(i64 noundef %a, i64 noundef %b) {
  ret i64 %a
}

define i64 @src_divided_signed(i64 noundef %a, i64 noundef %b) {
  %m = mul i64 %a, %b
  %r = sdiv i64 %m, %b
  ret i64 %r
}
define i64 @tgt_divided_signed(i64 noundef %a, i64 noundef %b) {
  ret i64 %a
}

define i1 @src_compared(i64 noundef %a, i64 noundef %b, i64 noundef %c) {
  %k = or i64 %c, 1
  %x = mul i64 %a, %k
  %y = mul i64 %b, %k
  %r = icmp ult i64 %x, %y
  ret i1 %r
}
define i1 @tgt_compared(i64 noundef %a, i64 noundef %b, i64 noundef %c) {
  %r = icmp ult i64 %a, %b
  ret i1 %r
}
