; expect: incorrect unknown bounded
; `fputc` accesses its stream.
@s = constant [2 x i8] c"a\00"

declare i32 @fputs(ptr, ptr)
declare i32 @fputc(i32, ptr)

define void @src(ptr %f) {
  %r = call i32 @fputs(ptr @s, ptr %f)
  ret void
}

define void @tgt(ptr %f) {
  %r = call i32 @fputc(i32 97, ptr readnone %f)
  ret void
}
