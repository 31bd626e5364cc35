; expect: correct
; A lone %s prints its string.
@format = constant [3 x i8] c"%s\00"
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @fputs(ptr, ptr)

define void @src(ptr %f, ptr %g, ptr %s) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @format, ptr %s)
  ret void
}

define void @tgt(ptr %f, ptr %g, ptr %s) {
  %r = call i32 @fputs(ptr %s, ptr %f)
  ret void
}
