; expect: correct
; The place of a store is not captured.
; row: attribute captures

define void @src(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}
