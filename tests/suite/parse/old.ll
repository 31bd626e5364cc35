%list = type { %node*, void (%list*)* }
%node = type { i32, %list }

@text = constant [2 x i8] c"a\00"

declare void @llvm.memcpy.p0i8.p0i8.i64(i8* nocapture, i8* nocapture readonly, i64, i32, i1) argmemonly
declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i32, i1)
declare void @llvm.lifetime.start(i64, i8*)
declare i32 @llvm.ctlz.i32(i32)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p0i32(<2 x i32>, <2 x i32*>, i32, <2 x i1>)
declare i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32>)
declare <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32>, <2 x i32>, i32)
declare i32 @reads(i8* nocapture) readonly argmemonly

define i32 @old(i8* %p, <2 x i32>* %q, <2 x i1> %m, <2 x i32*> %ps) {
  %a = alloca %node
  %bytes = bitcast %node* %a to i8*
  call void @llvm.lifetime.start(i64 -1, i8* %bytes)
  call void @llvm.lifetime.start(i64 1, i8* %p)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %p, i8* getelementptr ([2 x i8], [2 x i8]* @text, i64 0, i64 0), i64 2, i32 4, i1 false)
  call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 2, i32 0, i1 true)
  %size = call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true)
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %q, i32 8, <2 x i1> %m, <2 x i32> undef)
  call void @llvm.masked.scatter.v2i32.v2p0i32(<2 x i32> %v, <2 x i32*> %ps, i32 0, <2 x i1> %m)
  %w = shufflevector <2 x i32> %v, <2 x i32> undef, <2 x i32> <i32 undef, i32 0>
  %1 = call <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %w, i32 -1)
  %2 = call <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %w, i32 1)
  %sum = call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> %1)
  %zeros = call i32 @llvm.ctlz.i32(i32 %sum)
  %most = call i32 @llvm.smax(i32 %zeros, i32 1)
  %read = call i32 bitcast (i32 (i8*)* @reads to i32 (%node*)*)(%node* %a) readnone
  store i8 0, i8* %p, !tbaa !0
  ret i32 %most
}

!0 = !{!"char", !1}
!1 = !{!"root"}
