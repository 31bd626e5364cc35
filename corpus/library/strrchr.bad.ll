; expect: incorrect
; memchr finds the first and not the last.
@word = constant [7 x i8] c"poplar\00"
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)

define ptr @src(i32 %c) {
  %r = call ptr @strrchr(ptr @word, i32 %c)
  ret ptr %r
}

define ptr @tgt(i32 %c) {
  %r = call ptr @memchr(ptr @word, i32 %c, i64 7)
  ret ptr %r
}
