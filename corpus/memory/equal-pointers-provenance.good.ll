; expect: correct
; Right: the pointer is replaced only in a compare, which sees the address and not the provenance.
declare void @llvm.assume(i1)

define i8 @src(ptr noundef %mine, ptr noundef %other) {
  %same = icmp eq ptr %mine, %other
  call void @llvm.assume(i1 %same)
  %v = load i8, ptr %mine, align 1
  %null = icmp eq ptr %mine, null
  %r = select i1 %null, i8 0, i8 %v
  ret i8 %r
}

define i8 @tgt(ptr noundef %mine, ptr noundef %other) {
  %same = icmp eq ptr %mine, %other
  call void @llvm.assume(i1 %same)
  %v = load i8, ptr %mine, align 1
  %null = icmp eq ptr %other, null
  %r = select i1 %null, i8 0, i8 %v
  ret i8 %r
}
