; expect: incorrect
; Null may be dereferenceable in the source alone.
define void @src(ptr %p, i32 %x, i1 noundef %c, ptr %q) null_pointer_is_valid {
entry:
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %q, i64 8)]
  ret void
}
define void @tgt(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %q, i64 8)]
  ret void
}
