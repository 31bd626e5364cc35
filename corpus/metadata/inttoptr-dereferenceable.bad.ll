; expect: incorrect
; The target promises that a pointer made from any integer is dereferenceable.
define ptr @src(i64 %x) {
  %p = inttoptr i64 %x to ptr
  ret ptr %p
}

define ptr @tgt(i64 %x) {
  %p = inttoptr i64 %x to ptr, !dereferenceable !0
  ret ptr %p
}

!0 = !{i64 8}
