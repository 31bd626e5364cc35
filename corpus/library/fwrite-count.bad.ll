; expect: incorrect
; fwrite returns the number of items, which is 2 in the source and 4 in the target.
@nl = constant [2 x i8] c"\0A\00"
@s = constant [4 x i8] c"abcd"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
declare i64 @fwrite(ptr, i64, i64, ptr)

define i64 @src(ptr %f) {
  %x = call i32 (ptr, ...) @printf(ptr @nl)
  %n = call i64 @fwrite(ptr @s, i64 2, i64 2, ptr %f)
  ret i64 %n
}

define i64 @tgt(ptr %f) {
  %x = call i32 @putchar(i32 10)
  %n = call i64 @fwrite(ptr @s, i64 1, i64 4, ptr %f)
  ret i64 %n
}
