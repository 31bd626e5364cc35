; expect: incorrect
; One poison byte spoils a wider load, and not a copy.

define void @src(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 2, i1 false)
  ret void
}

define void @tgt(ptr %d, ptr %s) {
  %v = load i16, ptr %s, align 1
  store i16 %v, ptr %d, align 1
  ret void
}
