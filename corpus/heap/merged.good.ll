; expect: correct
; Allocations on the two arms of a branch become one.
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
  %n = select i1 %c, i64 4, i64 8
  %q = call ptr @malloc(i64 %n)
  ret ptr %q
}
