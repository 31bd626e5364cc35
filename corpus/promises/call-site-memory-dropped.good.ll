; expect: correct
; LangRef "memory(...)" and "readonly": the source is undefined unless the callee keeps the promise, and the target
; calls the same callee with the same arguments.
declare i32 @peek(ptr)
declare void @use(ptr)
define void @src1(ptr %p) {
  %v = call i32 @peek(ptr %p) memory(none)
  ret void
}
define void @tgt1(ptr %p) {
  %v = call i32 @peek(ptr %p)
  ret void
}
define void @src2(ptr %p) {
  call void @use(ptr readonly %p) memory(argmem: write)
  ret void
}
define void @tgt2(ptr %p) {
  call void @use(ptr %p) memory(argmem: write)
  ret void
}
