; expect: incorrect unknown bounded
; `malloc` accesses inaccessible memory.
declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

define ptr @tgt() memory(readwrite, inaccessiblemem: none) {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}
