; expect: correct
; The result has the size that was asked for.
; row: attribute allocsize
declare ptr @pool(i64) allocsize(0)

define ptr @src() {
  %p = call ptr @pool(i64 12)
  ret ptr %p
}

define ptr @tgt() {
  %p = call dereferenceable_or_null(12) ptr @pool(i64 12)
  ret ptr %p
}
