; expect: incorrect unknown
; @release may free the block that @alloc made, as nofree allows, and the target then reads it.
declare ptr @alloc()
declare void @release(ptr) nosync

define i32 @src() nofree {
  %p = call ptr @alloc()
  %v = load i32, ptr %p
  call void @release(ptr %p)
  ret i32 %v
}

define i32 @tgt() nofree {
  %p = call ptr @alloc()
  %v = load i32, ptr %p
  call void @release(ptr %p)
  %w = load i32, ptr %p
  ret i32 %v
}
