; expect: incorrect
; LangRef "load": for i12 "the result is undefined if the value was not originally written using a store of the same
; type". Another store lies in between.

define i12 @src(i16 noundef %x) {
  %r = trunc i16 %x to i12
  ret i12 %r
}

define i12 @tgt(i16 noundef %x) {
  %a = alloca i16
  %b = alloca i8
  store i16 %x, ptr %a
  store i8 0, ptr %b
  %r = load i12, ptr %a
  ret i12 %r
}
