; expect: incorrect
; LangRef "memory(...)": a call to a memory(none) function is no event and may be moved or dropped, so its body cannot
; hold a fence.

define void @src() {
  fence seq_cst
  ret void
}

define void @tgt() memory(none) {
  fence seq_cst
  ret void
}
