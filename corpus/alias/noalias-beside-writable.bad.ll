; expect: incorrect unknown
; The bytes of a `writable` parameter are stored back on entry, and they may be those of %p.
define void @src(ptr %p, ptr writable dereferenceable(4) %q) {
  store i32 1, ptr %p
  ret void
}
define void @tgt(ptr noalias %p, ptr writable dereferenceable(4) %q) {
  store i32 1, ptr %p
  ret void
}
