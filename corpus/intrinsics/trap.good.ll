; expect: correct
; A trap does not return.
; row: intrinsic trap

define i8 @src() {
  call void @llvm.trap()
  ret i8 1
}

define i8 @tgt() {
  call void @llvm.trap()
  unreachable
}
