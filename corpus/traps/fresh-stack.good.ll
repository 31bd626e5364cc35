; expect: correct
; A new alloca holds undef, which may be any value.

define i8 @src() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  ret i8 9
}
