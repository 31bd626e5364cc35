; expect: correct
; A callee that neither writes nor unwinds may tell of the address by not returning, but has nowhere to keep the pointer.

declare void @reads(ptr) nounwind memory(read)

define void @src(ptr %p) {
  call void @reads(ptr %p)
  ret void
}

define void @tgt(ptr captures(address) %p) {
  call void @reads(ptr %p)
  ret void
}
