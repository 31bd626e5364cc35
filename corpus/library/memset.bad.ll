; expect: incorrect
; The whole value is not stored.
declare ptr @memset(ptr, i32, i64)

define void @src(ptr %d, i32 %v) {
  %r = call ptr @memset(ptr %d, i32 %v, i64 4)
  ret void
}

define void @tgt(ptr %d, i32 %v) {
  store i32 %v, ptr %d, align 1
  ret void
}
