; expect: correct
; Right: an 8-byte memset of zero is a store of i64 0, padding included.
target datalayout = "e-i32:32"

define void @src(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 8, i1 false)
  ret void
}

define void @tgt(ptr noundef %p) {
  store i64 0, ptr %p, align 4
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
