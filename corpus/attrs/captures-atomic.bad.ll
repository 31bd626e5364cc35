; expect: incorrect
; atomicrmw xchg leaves the pointer in a global, so it is captured.
@head = global ptr null

define void @src(ptr %p) {
  %old = atomicrmw xchg ptr @head, ptr %p seq_cst
  ret void
}

define void @tgt(ptr captures(none) %p) {
  %old = atomicrmw xchg ptr @head, ptr %p seq_cst
  ret void
}
