; expect: incorrect unknown
; The target passes poison as the alignment.
declare ptr @_ZnwmSt11align_val_t(i64, i64)

define ptr @src() {
  %r = call ptr @_ZnwmSt11align_val_t(i64 64, i64 32)
  ret ptr %r
}

define ptr @tgt() {
  %r = call ptr @_ZnwmSt11align_val_t(i64 64, i64 range(i64 0, 8) 32)
  ret ptr %r
}
