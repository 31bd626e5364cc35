; expect: incorrect unknown
; A `memory(write)` function may read back what it has written, so its callee need not be `memory(write)`.
@g = global i32 0
declare void @use()
define void @src() memory(write) {
  store i32 1, ptr @g
  call void @use()
  ret void
}
define void @tgt() memory(write) {
  store i32 1, ptr @g
  call void @use() memory(write)
  ret void
}
