; expect: unknown
; LangRef "memory(...)": @use can observe nothing that its first call wrote, so the second may do just what the first
; did. So the pair is right.
declare void @use(ptr) memory(argmem: write)
define void @src(ptr %p) {
  call void @use(ptr %p)
  call void @use(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @use(ptr %p)
  ret void
}
