; expect: correct
; The size of a poison pointer is poison.

define i64 @src() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr poison, i1 false, i1 false, i1 false)
  ret i64 %r
}

define i64 @tgt() {
  ret i64 poison
}
