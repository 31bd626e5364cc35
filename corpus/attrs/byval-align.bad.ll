; expect: incorrect
; The byval argument promises an alignment of 16 that %p need not have.
declare void @f(ptr)
define void @src(ptr %p) {
  %t = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %t, ptr align 1 %p, i64 16, i1 false)
  call void @f(ptr byval([4 x i32]) align 16 %t)
  ret void
}
define void @tgt(ptr %p) {
  call void @f(ptr byval([4 x i32]) align 16 %p)
  ret void
}
