; expect: incorrect unknown bounded
; A `byval` copy ends with the call.
define ptr @f(ptr byval(i8) %c) {
  ret ptr %c
}

define void @src() {
  ret void
}

define void @tgt() {
  %a = alloca i8
  %p = call ptr @f(ptr byval(i8) %a)
  store i8 0, ptr %p
  ret void
}
