; expect: correct
; One character is printed either way.
@format = constant [3 x i8] c"%c\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

define void @src(i32 %c) {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 %c)
  ret void
}

define void @tgt(i32 %c) {
  %r = call i32 @putchar(i32 %c)
  ret void
}
