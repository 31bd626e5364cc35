; expect: incorrect
; With the third argument true the size of null is unknown, so the largest size is -1 and not 0.
define i64 @src() {
  %n = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  ret i64 %n
}

define i64 @tgt() {
  ret i64 0
}
