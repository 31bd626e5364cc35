; expect: correct
; No pointer is based on an integer that nothing uses, so the callee cannot come by %a.
declare ptr @get()
define ptr @src() {
  %a = alloca i32
  %dead = ptrtoint ptr %a to i64
  %p = call ptr @get()
  ret ptr %p
}

define ptr @tgt() {
  %a = alloca i32
  %p = call ptr @get()
  ret ptr %p
}
