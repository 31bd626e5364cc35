; expect: unknown
; LangRef "memory(...)": the frame is argmem-only and nothing has escaped, so the callee can touch only its argument. So
; the pair is right.
declare void @f(ptr)

define void @src(ptr %p) memory(argmem: readwrite) {
  call void @f(ptr %p)
  ret void
}

define void @tgt(ptr %p) memory(argmem: readwrite) {
  call void @f(ptr %p) memory(argmem: readwrite)
  ret void
}
