; expect: correct
; Searching for zero finds the end.
declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)

define ptr @src(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 0)
  ret ptr %r
}

define ptr @tgt(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = getelementptr inbounds i8, ptr %s, i64 %n
  ret ptr %r
}
