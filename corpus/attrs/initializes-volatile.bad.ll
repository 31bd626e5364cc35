; expect: incorrect
; A volatile store to a byte that is not yet initialised is undefined under initializes.
define void @src(ptr %p) {
  store volatile i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p) {
  store volatile i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}
