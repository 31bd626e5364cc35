; expect: correct
; Both bytes are written before anything else.
; row: attribute initializes

define void @src(ptr %p) {
  store i16 0, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 2)) %p) {
  store i16 0, ptr %p
  ret void
}
