; expect: incorrect unknown
; A nofree function may free what it has allocated, so the source is defined and returns 1.
declare i32 @posix_memalign(ptr, i64, i64)
declare void @free(ptr)

define i32 @src() nofree {
  %a = alloca ptr
  %e = call i32 @posix_memalign(ptr %a, i64 16, i64 16)
  %p = load ptr, ptr %a
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 1
}

define i32 @tgt() nofree {
  %a = alloca ptr
  %e = call i32 @posix_memalign(ptr %a, i64 16, i64 16)
  %p = load ptr, ptr %a
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 2
}
