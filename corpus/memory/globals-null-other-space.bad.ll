; expect: incorrect
; Outside address space 0 a global may lie at address zero.
@g = addrspace(3) global i32 0

define i1 @src() {
  %c = icmp eq ptr addrspace(3) @g, null
  ret i1 %c
}

define i1 @tgt() {
  ret i1 false
}
