; expect: incorrect unknown
; @g may keep the pointer in target memory and @h return it, so the source may return 2.
declare void @g(ptr) memory(target_mem0: write) nounwind willreturn
declare ptr @h() memory(target_mem0: read) nounwind willreturn

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @g(ptr %a)
  %p = call ptr @h()
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @g(ptr %a)
  %p = call ptr @h()
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 1
}
