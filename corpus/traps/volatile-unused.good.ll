; expect: correct
; A plain load that is not used can go.

define void @src(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
