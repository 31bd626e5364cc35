; expect: correct
; The text is cut and ended, and the result is its whole length.
@word = constant [5 x i8] c"teak\00"
declare i64 @strlcpy(ptr, ptr, i64)

define i64 @src(ptr %d) {
  %r = call i64 @strlcpy(ptr %d, ptr @word, i64 2)
  ret i64 %r
}

define i64 @tgt(ptr %d) {
  store i16 116, ptr %d, align 1
  ret i64 4
}
