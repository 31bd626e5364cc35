; expect: incorrect
; The source captures nothing, since the only copy of %p is freed.
declare void @free(ptr)
define i8 @src(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  call void @free(ptr %q)
  ret i8 1
}

define i8 @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  call void @free(ptr %q)
  ret i8 2
}
