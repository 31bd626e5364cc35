; expect: correct
; The compiler may say that it sees no constant.
; row: intrinsic is.constant

define i1 @src(i8 %x) {
  %r = call i1 @llvm.is.constant.i8(i8 %x)
  ret i1 %r
}

define i1 @tgt(i8 %x) {
  ret i1 false
}
