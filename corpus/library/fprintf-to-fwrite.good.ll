; expect: correct
; Plain text is written as it is.
@word = constant [6 x i8] c"maple\00"
declare i32 @fprintf(ptr, ptr, ...)
declare i64 @fwrite(ptr, i64, i64, ptr)

define void @src(ptr %f) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @word)
  ret void
}

define void @tgt(ptr %f) {
  %r = call i64 @fwrite(ptr @word, i64 5, i64 1, ptr %f)
  ret void
}
