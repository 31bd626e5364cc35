; expect: incorrect unknown bounded
; A `byval` copy belongs to the caller, so a `memory(read)` callee may not write it.
define void @f(ptr byval(i8) %c) memory(read) {
  store i8 0, ptr %c
  ret void
}

define void @src() {
  ret void
}

define void @tgt() {
  %a = alloca i8
  call void @f(ptr byval(i8) %a)
  ret void
}
