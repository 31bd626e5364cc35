; expect: correct
; Resizing null is allocating.
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)

define ptr @src(ptr %old, i64 %n) {
  %p = call ptr @realloc(ptr null, i64 %n)
  ret ptr %p
}

define ptr @tgt(ptr %old, i64 %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}
