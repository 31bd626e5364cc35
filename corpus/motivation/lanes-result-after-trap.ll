; expect: correct
; The trap never returns, so the result is never seen.
declare void @llvm.trap()

define i32 @src() {
  call void @llvm.trap()
  ret i32 undef
}

define i32 @tgt() {
  call void @llvm.trap()
  ret i32 poison
}
