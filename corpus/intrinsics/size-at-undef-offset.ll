; expect: correct
; Each reading of the pointer has a size of its own.

define i64 @src(i64 %at) {
  %a = alloca i8
  %p = getelementptr i8, ptr %a, i64 %at
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 true)
  ret i64 %r
}

define i64 @tgt(i64 %at) {
  %r = call i64 @llvm.usub.sat.i64(i64 1, i64 %at)
  ret i64 %r
}
