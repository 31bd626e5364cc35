; expect: incorrect
; A promise that only the target makes must be shown; a byte is left unwritten.
; row: attribute initializes

define void @src(ptr %p) {
  store i16 0, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 3)) %p) {
  store i16 0, ptr %p
  ret void
}
