; expect: correct
; A product by two becomes a shift, whatever was multiplied before.
define i32 @src(i32 noundef %w, i32 noundef %h, i32 noundef %c) {
  %m = mul nsw i32 %w, %h
  %m1 = mul nsw i32 %m, %c
  %m2 = mul nsw i32 %m1, 2
  ret i32 %m2
}
define i32 @tgt(i32 noundef %w, i32 noundef %h, i32 noundef %c) {
  %m = mul nsw i32 %w, %h
  %m1 = mul nsw i32 %m, %c
  %m2 = shl nsw i32 %m1, 1
  ret i32 %m2
}
