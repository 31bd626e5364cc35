; expect: incorrect
target datalayout = "i64:64-f64:32-v128:32"

; An i64 is not aligned to four bytes, as it is by default.
; row: layout field i
define ptr @src_i(ptr %p) {
  %q = getelementptr { i8, i64 }, ptr %p, i64 0, i32 1
  ret ptr %q
}

define ptr @tgt_i(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}

; A double is not aligned to eight bytes, as it is by default.
; row: layout field f
define ptr @src_f(ptr %p) {
  %q = getelementptr { i8, double }, ptr %p, i64 0, i32 1
  ret ptr %q
}

define ptr @tgt_f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  ret ptr %q
}

; The vector is not aligned to sixteen bytes, as it is by default.
; row: layout field v
define ptr @src_v(ptr %p) {
  %q = getelementptr { i8, <4 x i32> }, ptr %p, i64 0, i32 1
  ret ptr %q
}

define ptr @tgt_v(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 16
  ret ptr %q
}
