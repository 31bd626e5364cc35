; expect: incorrect
; The target writes after the call that may release the memory to another thread.
declare void @unlock()
define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @unlock() nofree
  ret void
}
define void @tgt(ptr %p) {
  store i32 1, ptr %p
  call void @unlock() nofree
  %v = load <4 x i8>, ptr %p
  store <4 x i8> %v, ptr %p
  ret void
}
