; expect: incorrect
; Through a pointer, the callee may write.
declare void @run(ptr) memory(argmem: readwrite) nounwind willreturn
define void @src(ptr %p) {
  call void @run(ptr %p)
  ret void
}

define void @tgt(ptr %p) memory(none) nofree nosync {
  call void @run(ptr %p)
  ret void
}
