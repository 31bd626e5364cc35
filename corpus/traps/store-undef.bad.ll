; expect: incorrect
; A store of undef may hide poison.

define void @src(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
