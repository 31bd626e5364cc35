; expect: incorrect
; The target promises that any integer is the address of eight accessible bytes.
define ptr @src(i64 %x) {
  %p = inttoptr i64 %x to ptr
  ret ptr %p
}
define ptr @tgt(i64 %x) {
  %p = inttoptr i64 %x to ptr, !dereferenceable !0
  ret ptr %p
}
!0 = !{i64 8}
