; expect: correct
; The caller does not look at the store.
; row: attribute dead_on_return

define void @src(ptr noalias dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noalias dead_on_return %p) {
  ret void
}
