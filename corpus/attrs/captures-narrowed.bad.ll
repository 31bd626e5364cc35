; expect: incorrect
; The caller may read through the stored pointer, which captures(address) no longer allows.
@g = global ptr null

define void @src(ptr captures(address, read_provenance) %p) {
  store ptr %p, ptr @g
  ret void
}

define void @tgt(ptr captures(address) %p) {
  store ptr %p, ptr @g
  ret void
}
