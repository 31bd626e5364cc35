; expect: unknown
; A promise that only the target makes must be shown; another function has seen the block.
declare ptr @malloc(i64)
declare void @use(ptr)

define ptr @src() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  ret ptr %p
}

define noalias ptr @tgt() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  ret ptr %p
}
