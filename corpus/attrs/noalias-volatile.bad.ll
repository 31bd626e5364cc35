; expect: incorrect
; The two volatile stores may hit the same place, which noalias makes undefined.
define void @src(ptr %p, ptr %q) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %q
  ret void
}

define void @tgt(ptr noalias %p, ptr %q) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %q
  ret void
}
