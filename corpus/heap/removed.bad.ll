; expect: incorrect
; A removed allocation cannot be made to fail.
declare ptr @malloc(i64)
declare void @free(ptr)

define i1 @src(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %none = icmp eq ptr %p, null
  call void @free(ptr %p)
  ret i1 %none
}

define i1 @tgt(i64 %n) {
  ret i1 true
}
