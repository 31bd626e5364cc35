; expect: correct
; allocalign promises that the result is aligned as asked, or null.
declare ptr @get(i64, i64 allocalign)

define ptr @src(i64 %n) {
  %p = call ptr @get(i64 %n, i64 32)
  ret ptr %p
}

define ptr @tgt(i64 %n) {
  %p = call align 32 ptr @get(i64 %n, i64 32)
  ret ptr %p
}
