; expect: correct
; A constant holds its initialiser.
; row: symbol property constant
; row: symbol property initializer
@fixed = constant i8 3
@changing = global i8 3

define i8 @src() {
  %v = load i8, ptr @fixed
  ret i8 %v
}

define i8 @tgt() {
  ret i8 3
}
