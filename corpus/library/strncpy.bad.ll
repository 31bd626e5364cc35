; expect: incorrect
; More than a terminator is written.
@empty = constant [1 x i8] c"\00"
declare ptr @strncpy(ptr, ptr, i64)

define ptr @src(ptr %d, i64 %n) {
  %r = call ptr @strncpy(ptr %d, ptr @empty, i64 4)
  ret ptr %r
}

define ptr @tgt(ptr %d, i64 %n) {
  store i8 0, ptr %d
  ret ptr %d
}
