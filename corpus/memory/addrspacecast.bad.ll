; expect: unknown
; What a cast does to null is up to the machine.

define ptr addrspace(1) @src() {
  %q = addrspacecast ptr null to ptr addrspace(1)
  ret ptr addrspace(1) %q
}

define ptr addrspace(1) @tgt() {
  ret ptr addrspace(1) null
}
