; expect: incorrect
; Wrong: an aggregate store fills padding with undef: bytes 1..3 of *p are 0 after src and undef after tgt.
target datalayout = "e-i32:32"

define void @src(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 8, i1 false)
  ret void
}

define void @tgt(ptr noundef %p) {
  store { i8, i32 } zeroinitializer, ptr %p, align 4
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
