; expect: incorrect
; The first callee may keep the pointer in its own memory, and the second may read through it.
declare void @register(ptr) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @run()
define void @src() {
  %a = alloca i32
  call void @register(ptr %a)
  store i32 1, ptr %a
  call void @run()
  ret void
}
define void @tgt() {
  %a = alloca i32
  call void @register(ptr %a)
  call void @run()
  ret void
}
