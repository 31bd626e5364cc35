; expect: correct
; A pointer that was loaded from needs no freeze.

define void @src(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  %f = freeze ptr %p
  %v = load i8, ptr %f
  ret void
}
