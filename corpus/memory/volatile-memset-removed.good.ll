; expect: correct
; Right: this memset is not volatile, and the copy from a separate global overwrites all of it.
@dev = global [4 x i8] zeroinitializer
@data = global [4 x i8] zeroinitializer

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src() {
  call void @llvm.memset.p0.i64(ptr @dev, i8 -1, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @dev, ptr @data, i64 4, i1 false)
  ret void
}

define void @tgt() {
  call void @llvm.memcpy.p0.p0.i64(ptr @dev, ptr @data, i64 4, i1 false)
  ret void
}
