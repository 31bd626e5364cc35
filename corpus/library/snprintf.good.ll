; expect: correct
; The text is cut, and the count is that of the whole.
@word = constant [5 x i8] c"lime\00"
declare i32 @snprintf(ptr, i64, ptr, ...)

define i32 @src(ptr %d) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %d, i64 2, ptr @word)
  ret i32 %r
}

define i32 @tgt(ptr %d) {
  store i16 108, ptr %d, align 1
  ret i32 4
}
