; expect: incorrect unknown bounded
; The target's locals may share an address. The source's could not, so its assumption does not rule that out.
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i1 @src() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp ne ptr %a, %b
  call void @llvm.assume(i1 %c)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret i1 %c
}

define i1 @tgt() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp ne ptr %a, %b
  call void @llvm.lifetime.end.p0(ptr %b)
  ret i1 %c
}
