; expect: incorrect
; That of a local is not.

define i64 @src() {
  %p = alloca i32
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %r
}

define i64 @tgt() {
  ret i64 poison
}
