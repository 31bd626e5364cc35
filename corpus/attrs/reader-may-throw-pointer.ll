; expect: unknown
; A callee that writes nothing might still throw the pointer. LLVM takes it that none does, and LangRef does not say.

declare void @reads(ptr) memory(read)

define void @src(ptr %p) {
  call void @reads(ptr %p)
  ret void
}

define void @tgt(ptr captures(address) %p) {
  call void @reads(ptr %p)
  ret void
}
