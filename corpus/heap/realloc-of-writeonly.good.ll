; expect: correct
; A promise not to read may be dropped.
declare noalias ptr @realloc(ptr, i64)
define ptr @src(ptr writeonly %p) {
  %new = call ptr @realloc(ptr %p, i64 16)
  ret ptr %new
}
define ptr @tgt(ptr %p) {
  %new = call ptr @realloc(ptr %p, i64 16)
  ret ptr %new
}
