; expect: correct
; A product that does not overflow behaves as one of integers.
define i1 @src_square(i32 %a) {
  %y = or i32 %a, 1
  %m = mul nsw i32 %y, %y
  %r = icmp sgt i32 %m, 0
  ret i1 %r
}
define i1 @tgt_square(i32 %a) {
  ret i1 true
}

define i64 @src_divided(i64 noundef %a, i64 noundef %b) {
  %m = mul nuw i64 %a, %b
  %r = udiv i64 %m, %b
  ret i64 %r
}
define i64 @tgt_divided(i64 noundef %a, i64 noundef %b) {
  ret i64 %a
}

define i64 @src_divided_signed(i64 noundef %a, i64 noundef %b) {
  %m = mul nsw i64 %a, %b
  %r = sdiv i64 %m, %b
  ret i64 %r
}
define i64 @tgt_divided_signed(i64 noundef %a, i64 noundef %b) {
  ret i64 %a
}

define i1 @src_compared(i64 noundef %a, i64 noundef %b, i64 noundef %c) {
  %k = or i64 %c, 1
  %x = mul nuw i64 %a, %k
  %y = mul nuw i64 %b, %k
  %r = icmp ult i64 %x, %y
  ret i1 %r
}
define i1 @tgt_compared(i64 noundef %a, i64 noundef %b, i64 noundef %c) {
  %r = icmp ult i64 %a, %b
  ret i1 %r
}

define i1 @src_overflow_test(i64 noundef %a, i64 noundef %b) {
  %m = mul i64 %a, %b
  %q = udiv i64 %m, %a
  %r = icmp ne i64 %q, %b
  ret i1 %r
}
define i1 @tgt_overflow_test(i64 noundef %a, i64 noundef %b) {
  %p = call {i64, i1} @llvm.umul.with.overflow.i64(i64 %a, i64 %b)
  %r = extractvalue {i64, i1} %p, 1
  ret i1 %r
}

define i64 @src_multiple(i64 noundef %a, i64 noundef %b) {
  %q = sdiv i64 %a, %b
  %m = mul i64 %q, %b
  %r = sdiv i64 %m, %b
  ret i64 %r
}
define i64 @tgt_multiple(i64 noundef %a, i64 noundef %b) {
  %r = sdiv i64 %a, %b
  ret i64 %r
}
