; expect: unknown
; Null cannot be accessed in address space 0, even where a pointer of another space is about.
declare void @use(ptr captures(none))

define i1 @src(ptr %p, ptr addrspace(1) %other) {
  %a = alloca i64
  %b = alloca i64
  call void @use(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @use(ptr %b)
  store i8 0, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr %p, ptr addrspace(1) %other) {
  %a = alloca i64
  call void @use(ptr %a)
  call void @use(ptr %a)
  store i8 0, ptr %p
  ret i1 false
}
