; expect: incorrect
; LLVM counts freeing as a write through the argument, so `readonly` forbids it.
declare void @free(ptr)
define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @free(ptr readonly %p)
  ret void
}
