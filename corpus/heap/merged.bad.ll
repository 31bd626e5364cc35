; expect: incorrect
; One arm gets a block that is too small.
declare ptr @malloc(i64)

define ptr @src(i1 %c) {
  br i1 %c, label %small, label %large
small:
  %p = call ptr @malloc(i64 4)
  ret ptr %p
large:
  %q = call ptr @malloc(i64 8)
  ret ptr %q
}

define ptr @tgt(i1 %c) {
  %q = call ptr @malloc(i64 4)
  ret ptr %q
}
