; expect: incorrect
; @g may store bits of the address in errno, where the caller can read them.
declare void @g(ptr) memory(errnomem: write) nounwind willreturn

define void @src(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr captures(none) %p) {
  call void @g(ptr %p)
  ret void
}
