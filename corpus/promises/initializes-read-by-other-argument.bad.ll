; expect: incorrect unknown
; @g may read the bytes through its second argument before it initialises them, which gives poison in the target.
declare void @g(ptr initializes((0, 4)) captures(none), ptr captures(none) readonly)

define void @src(ptr %p) {
  call void @g(ptr %p, ptr %p)
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p) {
  call void @g(ptr %p, ptr %p)
  ret void
}
