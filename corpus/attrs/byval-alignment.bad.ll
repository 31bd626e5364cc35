; expect: incorrect
; byval align 16 promises that the pointer passed is so aligned, and the forwarded one need not be.
declare void @take(ptr byval([16 x i8]) align 16)

define void @src(ptr %p) {
  %t = alloca [16 x i8], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %p, i64 16, i1 false)
  call void @take(ptr byval([16 x i8]) align 16 %t)
  ret void
}

define void @tgt(ptr %p) {
  call void @take(ptr byval([16 x i8]) align 16 %p)
  ret void
}
