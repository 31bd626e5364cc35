; The average of two bytes, without widening them first.
; To mend it, try  (a & b) + ((a ^ b) >> 1).
define i8 @src(i8 noundef %a, i8 noundef %b) {
  %x = zext i8 %a to i16
  %y = zext i8 %b to i16
  %sum = add i16 %x, %y
  %half = lshr i16 %sum, 1
  %r = trunc i16 %half to i8
  ret i8 %r
}

define i8 @tgt(i8 noundef %a, i8 noundef %b) {
  %sum = add nuw i8 %a, %b
  %r = lshr i8 %sum, 1
  ret i8 %r
}
