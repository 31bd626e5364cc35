; expect: correct
target datalayout = "a:32"

; Every structure is aligned to four bytes, and so is its size.
; row: layout field a
define ptr @src(ptr %p) {
  %q = getelementptr { i8 }, ptr %p, i64 1
  ret ptr %q
}

define ptr @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}
