; expect: incorrect
; The target reads the block after it has been freed.
declare void @free(ptr)
define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @free(ptr %p)
  %v = load volatile i32, ptr %p
  ret i32 %v
}
