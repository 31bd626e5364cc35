; expect: incorrect unknown bounded
; A callee's local ends with the call, even if it has not escaped.
define ptr @f() {
  %a = alloca i8
  ret ptr %a
}

define void @src() {
  ret void
}

define void @tgt() {
  %p = call ptr @f()
  store i8 0, ptr %p
  ret void
}
