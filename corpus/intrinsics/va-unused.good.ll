; expect: correct
; A list that is only started and ended can go.
; row: intrinsic va_end

define void @src(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define void @tgt(...) {
  ret void
}
