; expect: incorrect unknown
; The caller may delete the block with the size 16, which is wrong for the target.
declare ptr @_Znwm(i64)

define ptr @src() {
  %r = call ptr @_Znwm(i64 16)
  ret ptr %r
}

define ptr @tgt() {
  %r = call ptr @_Znwm(i64 32)
  ret ptr %r
}
