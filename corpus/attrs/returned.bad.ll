; expect: incorrect
; The function does not return its second argument.
; row: attribute returned

define i8 @src(i8 %x, i8 %y) {
  ret i8 %x
}

define i8 @tgt(i8 %x, i8 returned %y) {
  ret i8 %x
}
