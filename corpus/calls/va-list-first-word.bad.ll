; expect: incorrect
; A `va_list` has 24 bytes here, and the target copies only 8 of them.
target triple = "x86_64-unknown-linux-gnu"

define i32 @src(ptr %a) {
  %b = alloca [24 x i8], align 8
  call void @llvm.va_copy.p0(ptr %b, ptr %a)
  %v = va_arg ptr %b, i32
  ret i32 %v
}

define i32 @tgt(ptr %a) {
  %b = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  %v = va_arg ptr %b, i32
  ret i32 %v
}
