; expect: incorrect
; The allocator is not marked uninitialized, so its block may hold a meaningful value.
declare noalias ptr @make(i64) allockind("alloc") allocsize(0) "alloc-family"="m"

define i32 @src() {
  %p = call ptr @make(i64 4)
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define i32 @tgt() {
  ret i32 undef
}
