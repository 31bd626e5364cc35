; expect: correct
; The low byte of the value is stored.
declare ptr @memset(ptr, i32, i64)

define void @src(ptr %d, i32 %v) {
  %r = call ptr @memset(ptr %d, i32 %v, i64 4)
  ret void
}

define void @tgt(ptr %d, i32 %v) {
  %b = trunc i32 %v to i8
  call void @llvm.memset.p0.i64(ptr %d, i8 %b, i64 4, i1 false)
  ret void
}
