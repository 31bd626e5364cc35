; expect: correct
; A function that only writes, and whose callee only writes, is `memory(write)`.
@g = global i32 0
declare void @use()
define void @src() {
  store i32 1, ptr @g
  call void @use() memory(write)
  ret void
}
define void @tgt() memory(write) {
  store i32 1, ptr @g
  call void @use() memory(write)
  ret void
}
