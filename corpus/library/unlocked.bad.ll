; expect: incorrect
; fputc locks the stream and fputc_unlocked does not, so the target can race with another thread.
declare i32 @fputc(i32, ptr)
declare i32 @fputc_unlocked(i32, ptr)

define i32 @src(i32 %c, ptr %f) {
  %r = call i32 @fputc(i32 %c, ptr %f)
  ret i32 %r
}

define i32 @tgt(i32 %c, ptr %f) {
  %r = call i32 @fputc_unlocked(i32 %c, ptr %f)
  ret i32 %r
}
