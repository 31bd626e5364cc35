; expect: correct
; The call is `noreturn`, as a trap is, so the result is never seen.
declare void @trap() noreturn

define i32 @src() {
  call void @trap()
  ret i32 undef
}

define i32 @tgt() {
  call void @trap()
  ret i32 poison
}
