; expect: incorrect
; Poison does not refine undef.
declare void @llvm.trap()

define i32 @src() {
  ret i32 undef
}

define i32 @tgt() {
  ret i32 poison
}
