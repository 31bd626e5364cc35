; expect: unknown
; A callee that wrote through the target's pointer would be undefined on the source's.

declare void @fill(ptr) memory(argmem: write)

define void @src(ptr noundef %p) {
  call void @fill(ptr poison)
  ret void
}

define void @tgt(ptr noundef %p) {
  call void @fill(ptr %p)
  ret void
}
