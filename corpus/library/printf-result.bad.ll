; expect: incorrect
; putchar does not return a count.
@format = constant [3 x i8] c"%c\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

define i32 @src(i32 %c) {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 %c)
  ret i32 %r
}

define i32 @tgt(i32 %c) {
  %r = call i32 @putchar(i32 %c)
  ret i32 %r
}
