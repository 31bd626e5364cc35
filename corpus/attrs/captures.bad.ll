; expect: incorrect
; A stored pointer is captured.
; row: attribute captures

define void @src(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}

define void @tgt(ptr %p, ptr captures(none) %q) {
  store ptr %q, ptr %p
  ret void
}
