; expect: incorrect
; LangRef "allocalign": the result "must either have the specified alignment or be the null pointer". So the pair is
; wrong.

define ptr @src(i64 %n, ptr %p) {
  ret ptr %p
}

define ptr @tgt(i64 allocalign %n, ptr %p) {
  ret ptr %p
}
