; expect: incorrect
; Searching for zero does not fail.
declare ptr @strchr(ptr, i32)

define ptr @src(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 0)
  ret ptr %r
}

define ptr @tgt(ptr %s) {
  ret ptr null
}
