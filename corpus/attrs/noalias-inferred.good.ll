; expect: correct
; The result is a block that nobody else has seen.
declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define noalias ptr @tgt() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
