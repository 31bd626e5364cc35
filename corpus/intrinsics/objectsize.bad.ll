; expect: incorrect
; An upper bound cannot be less than what is left.
; row: intrinsic objectsize

define i64 @src() {
  %a = alloca [10 x i8]
  %p = getelementptr i8, ptr %a, i64 3
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %n
}

define i64 @tgt() {
  ret i64 6
}
