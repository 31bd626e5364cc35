; expect: unknown
; Dropping a promise is right. A callee that keeps it cannot free the memory that it may not touch.
declare void @use(ptr)
define void @src(ptr %p) {
  call void @use(ptr %p) memory(argmem: readwrite)
  ret void
}

define void @tgt(ptr %p) {
  call void @use(ptr %p)
  ret void
}
