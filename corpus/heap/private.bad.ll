; expect: incorrect
; A call can change a block that it is given.
declare ptr @malloc(i64)
declare void @use(ptr)

define i32 @src() {
  %p = call ptr @malloc(i64 4)
  store i32 7, ptr %p
  call void @use(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt() {
  %p = call ptr @malloc(i64 4)
  store i32 7, ptr %p
  call void @use(ptr %p)
  ret i32 7
}
