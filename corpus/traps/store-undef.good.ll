; expect: correct
; A store of poison can go.

define void @src(ptr %p) {
  store i8 poison, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
