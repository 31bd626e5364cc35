; expect: correct unknown
; @init initialises the four bytes, so its caller does too.
declare void @init(ptr initializes((0, 4)))
declare void @use(ptr)

define void @src(ptr %p) {
  call void @init(ptr %p)
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p) {
  call void @init(ptr %p)
  call void @use(ptr %p)
  ret void
}
