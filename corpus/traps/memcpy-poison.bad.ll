; expect: incorrect
; One poison byte spoils a wider load, and not a copy.

define void @src(ptr %d, ptr %s) {
  %a = alloca i16
  store <2 x i8> <i8 1, i8 poison>, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %a, i64 2, i1 false)
  ret void
}

define void @tgt(ptr %d, ptr %s) {
  %a = alloca i16
  store <2 x i8> <i8 1, i8 poison>, ptr %a
  %v = load i16, ptr %a
  store i16 %v, ptr %d, align 1
  ret void
}
