; expect: incorrect
; The lower lane is overwritten.
; row: intrinsic masked.scatter

define void @src(ptr %p) {
  %one = insertelement <2 x ptr> poison, ptr %p, i32 0
  %both = insertelement <2 x ptr> %one, ptr %p, i32 1
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %both, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt(ptr %p) {
  store i8 1, ptr %p
  ret void
}
