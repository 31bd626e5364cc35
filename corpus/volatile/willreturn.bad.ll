; expect: incorrect
; A volatile store may not return, so willreturn cannot be added.
define void @src(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt(ptr %p) willreturn {
  store volatile i32 1, ptr %p
  ret void
}
