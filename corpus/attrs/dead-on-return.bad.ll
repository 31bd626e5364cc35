; expect: incorrect
; The caller sees the store.

define void @src(ptr noalias %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noalias %p) {
  ret void
}
