; expect: incorrect
; The search must cover the terminator.
@word = constant [6 x i8] c"cedar\00"
declare ptr @strchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)

define ptr @src(i32 %c) {
  %r = call ptr @strchr(ptr @word, i32 %c)
  ret ptr %r
}

define ptr @tgt(i32 %c) {
  %r = call ptr @memchr(ptr @word, i32 %c, i64 5)
  ret ptr %r
}
