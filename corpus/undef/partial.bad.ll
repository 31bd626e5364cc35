; expect: incorrect
; These go wrong only for a set such as {0, 1}.

define i8 @src_sum(i8 %x) {
  ret i8 %x
}

define i8 @tgt_sum(i8 %x) {
  %a = add i8 %x, %x
  %r = sub i8 %a, %x
  ret i8 %r
}

define i8 @src_mask(i8 %x) {
  ret i8 %x
}

define i8 @tgt_mask(i8 %x) {
  %r = and i8 %x, %x
  ret i8 %r
}
