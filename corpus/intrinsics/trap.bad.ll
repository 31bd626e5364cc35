; expect: incorrect
; A trap is not undefined behaviour.
; row: intrinsic trap

define i8 @src() {
  call void @llvm.trap()
  ret i8 1
}

define i8 @tgt() {
  unreachable
}
