; expect: correct
; The function returns its first argument.
; row: attribute returned

define i8 @src(i8 %x, i8 %y) {
  ret i8 %x
}

define i8 @tgt(i8 returned %x, i8 %y) {
  ret i8 %x
}
