; expect: correct
; The block is aligned as was asked.
declare ptr @aligned_alloc(i64, i64)

define ptr @src() {
  %p = call ptr @aligned_alloc(i64 64, i64 64)
  store i8 0, ptr %p, align 1
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @aligned_alloc(i64 64, i64 64)
  store i8 0, ptr %p, align 64
  ret ptr %p
}
