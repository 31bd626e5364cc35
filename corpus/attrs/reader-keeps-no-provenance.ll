; expect: correct
; A callee that writes nothing may tell of the address by not returning, but has nowhere to keep the pointer.

declare void @reads(ptr) memory(read)

define void @src(ptr %p) {
  call void @reads(ptr %p)
  ret void
}

define void @tgt(ptr captures(address) %p) {
  call void @reads(ptr %p)
  ret void
}
