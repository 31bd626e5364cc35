; expect: correct
; A block that was written to is not null.
declare ptr @malloc(i64)
declare void @use(ptr)

define i1 @src() {
  %p = call ptr @malloc(i64 2)
  store i8 1, ptr %p
  call void @use(ptr %p)
  %none = icmp eq ptr %p, null
  ret i1 %none
}

define i1 @tgt() {
  %p = call ptr @malloc(i64 2)
  store i8 1, ptr %p
  call void @use(ptr %p)
  ret i1 false
}
