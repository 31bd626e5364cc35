; expect: correct
; A call cannot change a block that it has not seen.
declare ptr @malloc(i64)
declare void @tick()

define i32 @src() {
  %p = call ptr @malloc(i64 4)
  store i32 7, ptr %p
  call void @tick()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt() {
  %p = call ptr @malloc(i64 4)
  store i32 7, ptr %p
  call void @tick()
  ret i32 7
}
