; expect: correct
; An atomic and with zero always stores zero, just as an exchange with zero does.
define i32 @src(ptr %p) {
  %old = atomicrmw and ptr %p, i32 0 seq_cst
  ret i32 %old
}

define i32 @tgt(ptr %p) {
  %old = atomicrmw xchg ptr %p, i32 0 seq_cst
  ret i32 %old
}
