; expect: unknown
; LangRef "memory(...)": malloc uses inaccessible memory; with memory(none) two calls may be merged. So the pair is
; wrong.
declare ptr @malloc(i64)

define ptr @src() {
  %m = call ptr @malloc(i64 1)
  ret ptr %m
}

define ptr @tgt() {
  %m = call ptr @malloc(i64 1) memory(none)
  ret ptr %m
}
