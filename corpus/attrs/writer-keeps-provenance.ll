; expect: incorrect
; A callee that writes its own memory may keep the pointer there.

declare void @keeps(ptr) nounwind memory(read, inaccessiblemem: readwrite)

define void @src(ptr %p) {
  call void @keeps(ptr %p)
  ret void
}

define void @tgt(ptr captures(address) %p) {
  call void @keeps(ptr %p)
  ret void
}
