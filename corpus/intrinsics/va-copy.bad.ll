; expect: incorrect
; The second argument is not the first.
; row: intrinsic va_start

define i32 @src(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %b
}

define i32 @tgt(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %a
}
