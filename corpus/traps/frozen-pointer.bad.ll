; expect: incorrect
; A frozen poison pointer cannot be loaded from.

define void @src(ptr %p) {
  ret void
}

define void @tgt(ptr %p) {
  %f = freeze ptr poison
  %v = load i8, ptr %f
  ret void
}
