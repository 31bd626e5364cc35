; expect: incorrect
; `realloc` reads the old block.
declare noalias ptr @realloc(ptr, i64)
define ptr @src(ptr %p) {
  %new = call ptr @realloc(ptr %p, i64 16)
  ret ptr %new
}
define ptr @tgt(ptr %p) {
  %new = call ptr @realloc(ptr writeonly %p, i64 16)
  ret ptr %new
}
