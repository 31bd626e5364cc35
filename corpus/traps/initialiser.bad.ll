; expect: incorrect
; A variable need not hold its initialiser at entry.
; row: symbol property initializer
@fixed = constant i8 3
@changing = global i8 3

define i8 @src() {
  %v = load i8, ptr @changing
  ret i8 %v
}

define i8 @tgt() {
  ret i8 3
}
