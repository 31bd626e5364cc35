; expect: correct
; The caller does not look at the store.

define void @src(ptr noalias dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noalias dead_on_return %p) {
  ret void
}
