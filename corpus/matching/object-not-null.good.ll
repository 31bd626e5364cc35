; expect: correct
; No object starts at null.
declare void @use(ptr)
declare void @llvm.assume(i1)

define i1 @src(i64 noundef %n) {
  %a = alloca i8
  %c = icmp eq ptr %a, null
  call void @use(ptr nonnull noundef %a)
  ret i1 %c
}

define i1 @tgt(i64 noundef %n) {
  %a = alloca i8
  call void @use(ptr nonnull noundef %a)
  ret i1 false
}
