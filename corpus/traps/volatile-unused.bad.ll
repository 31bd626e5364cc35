; expect: incorrect
; A volatile load stays even if it is not used.

define void @src(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
