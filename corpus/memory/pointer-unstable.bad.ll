; expect: incorrect
; Two casts of an unstable pointer may differ, so a pass may not add one.
target datalayout = "ni:1"

define i64 @src(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %r = sub i64 %a, %a
  ret i64 %r
}

define i64 @tgt(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %b = ptrtoint ptr addrspace(1) %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}
