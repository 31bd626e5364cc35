; expect: incorrect
; LangRef "memory(...)": @set is memory(none) and writes its caller's heap block.
declare ptr @malloc(i64)

define void @set(ptr %a) memory(none) {
  store i8 1, ptr %a
  ret void
}

define ptr @src() {
  %m = call ptr @malloc(i64 1)
  store i8 1, ptr %m
  ret ptr %m
}

define ptr @tgt() {
  %m = call ptr @malloc(i64 1)
  call void @set(ptr %m)
  ret ptr %m
}
