; expect: correct
; With no pointer to go through, the callee accesses nothing.
declare void @run(i8) memory(argmem: readwrite) nounwind willreturn
define void @src() {
  call void @run(i8 1)
  ret void
}

define void @tgt() memory(none) nofree nosync {
  call void @run(i8 1)
  ret void
}
