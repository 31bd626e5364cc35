; expect: unknown
; The callee cannot read the first store, and nothing else does, so dead-store elimination is right to remove it.
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
define void @src_overwritten(ptr %p) {
  store i32 1, ptr %p
  call void @fill(ptr %p)
  store i32 2, ptr %p
  ret void
}

define void @tgt_overwritten(ptr %p) {
  call void @fill(ptr %p)
  store i32 2, ptr %p
  ret void
}

define void @src_local() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @fill(ptr %a)
  ret void
}

define void @tgt_local() {
  %a = alloca i32
  call void @fill(ptr %a)
  ret void
}
