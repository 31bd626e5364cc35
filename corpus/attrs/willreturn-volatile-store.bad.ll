; expect: incorrect
; Execution need not continue after a volatile store, so the function may not be marked willreturn.
define void @src(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}

define void @tgt(ptr %p) willreturn {
  store volatile i32 0, ptr %p
  ret void
}
