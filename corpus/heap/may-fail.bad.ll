; expect: incorrect
; An allocation that stays may fail.
declare ptr @malloc(i64)
declare void @use(ptr)

define i1 @src() {
  %p = call ptr @malloc(i64 2)
  call void @use(ptr %p)
  %none = icmp eq ptr %p, null
  ret i1 %none
}

define i1 @tgt() {
  %p = call ptr @malloc(i64 2)
  call void @use(ptr %p)
  ret i1 false
}
