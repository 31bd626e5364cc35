; expect: incorrect
; The function writes.
; row: attribute memory

define void @src(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}

define void @tgt(ptr %p, ptr %q) memory(read) {
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}
