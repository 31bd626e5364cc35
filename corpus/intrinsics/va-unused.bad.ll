; expect: incorrect
; The caller need not have passed an argument.

define void @src(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define void @tgt(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret void
}
