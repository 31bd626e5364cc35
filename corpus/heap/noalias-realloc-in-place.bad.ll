; expect: incorrect unknown
; The new block may lie where the freed noalias argument did.
declare ptr @realloc(ptr, i64)
declare void @use(ptr)

define i1 @src(ptr noalias %p) {
  store i8 0, ptr %p
  %q = call ptr @realloc(ptr %p, i64 2)
  call void @use(ptr %q)
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define i1 @tgt(ptr noalias %p) {
  store i8 0, ptr %p
  %q = call ptr @realloc(ptr %p, i64 2)
  call void @use(ptr %q)
  ret i1 false
}
