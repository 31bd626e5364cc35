; expect: incorrect unknown bounded
; A store to a callee's `byval` copy is no store through the caller's `readonly` parameter.
define void @f(ptr byval(i8) %c) {
  store i8 0, ptr %c
  ret void
}

define void @src(ptr readonly %p) {
  call void @f(ptr byval(i8) %p)
  ret void
}

define void @tgt(ptr readonly %p) {
  unreachable
}
