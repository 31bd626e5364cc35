; expect: incorrect
; LangRef "null_pointer_is_valid": the caller may load through the returned null. The target returns a pointer that is
; based on a dead alloca.

define ptr @src(ptr %p, ptr %q) null_pointer_is_valid {
  %z = icmp eq ptr %p, null
  call void @llvm.assume(i1 %z)
  ret ptr %p
}

define ptr @tgt(ptr %p, ptr %q) null_pointer_is_valid {
  %a = alloca i8
  %i = ptrtoaddr ptr %a to i64
  %n = sub i64 0, %i
  %r = getelementptr i8, ptr %a, i64 %n
  ret ptr %r
}
