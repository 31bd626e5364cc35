; expect: incorrect
; Wrong: on every run, src performs one volatile write to @dev and tgt performs none.
@dev = global [4 x i8] zeroinitializer
@data = global [4 x i8] zeroinitializer

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src() {
  call void @llvm.memset.p0.i64(ptr @dev, i8 -1, i64 4, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr @dev, ptr @data, i64 4, i1 false)
  ret void
}

define void @tgt() {
  call void @llvm.memcpy.p0.p0.i64(ptr @dev, ptr @data, i64 4, i1 false)
  ret void
}
