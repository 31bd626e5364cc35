; expect: incorrect
; LangRef "allocsize": the function "will always return at least a given number of bytes (or null)". So the pair is
; wrong.
@g = global i8 0

define ptr @src(i64 %n) {
  ret ptr @g
}

define ptr @tgt(i64 %n) allocsize(0) {
  ret ptr @g
}
