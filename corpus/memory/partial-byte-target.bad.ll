; expect: incorrect
; Loading an i1 that was stored as an i8 gives an undefined result.
define i1 @src(i8 noundef %x) {
  %r = trunc i8 %x to i1
  ret i1 %r
}

define i1 @tgt(i8 noundef %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  %r = load i1, ptr %a
  ret i1 %r
}
