; expect: incorrect unknown bounded
; An allocator that accesses only inaccessible memory may fill the block that it has just got.
declare ptr @malloc(i64)

define ptr @src() memory(inaccessiblemem: readwrite) {
  %p = call ptr @malloc(i64 1)
  store i8 0, ptr %p
  ret ptr %p
}

define ptr @tgt() memory(inaccessiblemem: readwrite) {
  %p = call ptr @malloc(i64 1)
  unreachable
}
