; expect: incorrect
; The callers rely on the extension, which no run of the function shows.

define zeroext i8 @src(i8 %x) {
  ret i8 %x
}

define i8 @tgt(i8 %x) {
  ret i8 %x
}
