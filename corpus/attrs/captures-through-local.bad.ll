; expect: incorrect
; The pointer reaches a global by way of a local, so it is captured.
@g = global ptr null

define void @src(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  store ptr %q, ptr @g
  ret void
}

define void @tgt(ptr captures(none) %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  store ptr %q, ptr @g
  ret void
}
