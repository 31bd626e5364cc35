; expect: correct
; A cast pointer names the same memory.

define i8 @src(ptr %p) {
  store i8 1, ptr %p
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %v = load i8, ptr addrspace(1) %q
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}
