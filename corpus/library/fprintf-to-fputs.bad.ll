; expect: incorrect
; The text goes to another stream.
@format = constant [3 x i8] c"%s\00"
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @fputs(ptr, ptr)

define void @src(ptr %f, ptr %g, ptr %s) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @format, ptr @format)
  ret void
}

define void @tgt(ptr %f, ptr %g, ptr %s) {
  %r = call i32 @fputs(ptr @format, ptr %g)
  ret void
}
