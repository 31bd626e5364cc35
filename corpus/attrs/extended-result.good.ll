; expect: correct
; The target may give its callers more.

define i8 @src(i8 %x) {
  ret i8 %x
}

define zeroext i8 @tgt(i8 %x) {
  ret i8 %x
}
