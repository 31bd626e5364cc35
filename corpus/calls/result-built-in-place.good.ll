; expect: unknown
; args: --allow poison-in-memory
; MemCpyOpt has a call build its result in the caller's own result. No callee cares where its `sret` argument points.
declare void @make(ptr dead_on_unwind writable sret([4 x i64]) align 8)
define void @src(ptr dead_on_unwind noalias writable writeonly sret([4 x i64]) align 8 captures(none) %out) nounwind {
  %local = alloca [4 x i64], align 8
  call void @make(ptr sret([4 x i64]) %local)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %local, i64 32, i1 false)
  ret void
}
define void @tgt(ptr dead_on_unwind noalias writable writeonly sret([4 x i64]) align 8 captures(none) %out) nounwind {
  %local = alloca [4 x i64], align 8
  call void @make(ptr sret([4 x i64]) %out)
  ret void
}
