; expect: incorrect
; LangRef "call", the example @invalid_va_list: `tail` implies that the callee does not access the caller's "allocas,
; va_args, or byval arguments".
@list = external global ptr
declare void @use_list()

define void @src(i32 %a, ...) {
  call void @llvm.va_start.p0(ptr @list)
  call void @use_list()
  ret void
}

define void @tgt(i32 %a, ...) {
  call void @llvm.va_start.p0(ptr @list)
  tail call void @use_list()
  ret void
}
