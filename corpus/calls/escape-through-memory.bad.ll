; expect: incorrect
; The caller can read the deleted store through the returned block.
declare noalias ptr @malloc(i64)
define ptr @src() {
  %h = call ptr @malloc(i64 8)
  %d = call ptr @malloc(i64 4)
  store ptr %d, ptr %h
  store i32 5, ptr %d
  ret ptr %h
}
define ptr @tgt() {
  %h = call ptr @malloc(i64 8)
  %d = call ptr @malloc(i64 4)
  store ptr %d, ptr %h
  ret ptr %h
}
