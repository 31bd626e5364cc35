; expect: incorrect
; The source is an allocator that fills the new block, which its memory attribute allows, and the target stores another value.
declare ptr @alloc() memory(inaccessiblemem: readwrite)

define ptr @src() memory(inaccessiblemem: readwrite) {
  %p = call ptr @alloc()
  store i32 1, ptr %p
  ret ptr %p
}

define ptr @tgt() memory(inaccessiblemem: readwrite) {
  %p = call ptr @alloc()
  store i32 2, ptr %p
  ret ptr %p
}
