; expect: incorrect
; It does return it when that is zero.

define i8 @src(i8 noundef returned %x) {
  %r = shl nuw i8 %x, 1
  ret i8 %r
}

define i8 @tgt(i8 noundef returned %x) {
  unreachable
}
