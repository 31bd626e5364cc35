; expect: correct
; The call returns, does not unwind, and writes only a local that nothing reads.
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
define void @src() {
  %a = alloca [4 x i32]
  call void @fill(ptr %a)
  ret void
}
define void @tgt() {
  ret void
}
