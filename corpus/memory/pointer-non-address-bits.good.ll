; expect: correct
; icmp on pointers compares only the address bits, which is what ptrtoaddr gives.
target datalayout = "p1:64:64:64:32"

define i1 @src(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = ptrtoaddr ptr addrspace(1) %p to i32
  %b = ptrtoaddr ptr addrspace(1) %q to i32
  %c = icmp eq i32 %a, %b
  ret i1 %c
}

define i1 @tgt(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %c = icmp eq ptr addrspace(1) %p, %q
  ret i1 %c
}
