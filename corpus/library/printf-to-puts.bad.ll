; expect: incorrect
; The newline is printed twice.
@line = constant [6 x i8] c"done\0A\00"
@word = constant [5 x i8] c"done\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define void @src() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}

define void @tgt() {
  %r = call i32 @puts(ptr @line)
  ret void
}
