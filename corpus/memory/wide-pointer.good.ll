; expect: correct
; Pointers may be wider than those of address space 0.
target datalayout = "p:32:32-p1:64:64"

define i8 @src(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1
  %v = load i8, ptr addrspace(1) %q
  ret i8 %v
}

define i8 @tgt(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  %v = load i8, ptr addrspace(1) %q
  ret i8 %v
}
