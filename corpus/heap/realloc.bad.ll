; expect: incorrect
; Resizing a block keeps its contents and frees it.
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)

define ptr @src(ptr %old, i64 %n) {
  %p = call ptr @realloc(ptr %old, i64 %n)
  ret ptr %p
}

define ptr @tgt(ptr %old, i64 %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}
