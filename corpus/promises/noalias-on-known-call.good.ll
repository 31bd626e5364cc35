; expect: correct
; LLVM declares both pointers of `llvm.memcpy` `noalias`, so a call that says so promises no more.
define void @src(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  ret void
}

define void @tgt(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr noalias %to, ptr noalias %from, i64 4, i1 false)
  ret void
}
