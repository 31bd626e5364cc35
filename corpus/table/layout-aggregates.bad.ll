; expect: incorrect
target datalayout = "a:32"

; The structure takes four bytes, and not one as it does by default.
; row: layout field a
define ptr @src(ptr %p) {
  %q = getelementptr { i8 }, ptr %p, i64 1
  ret ptr %q
}

define ptr @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  ret ptr %q
}
