; expect: incorrect
; With `byval` the target fills a copy, and not the memory at %p.
declare ptr @memset(ptr, i32, i64)

define void @src(ptr %p) {
  call ptr @memset(ptr %p, i32 0, i64 4)
  ret void
}

define void @tgt(ptr %p) {
  call ptr @memset(ptr byval(i32) align 1 %p, i32 0, i64 4)
  ret void
}
