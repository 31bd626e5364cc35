; expect: correct
; Right: the first copy is forwarded and the second, which nothing reads, goes with its slot.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i16 @src(i1 %copy, ptr %in) {
entry:
  %keep = alloca i16, align 2
  %tmp = alloca i16, align 2
  store i16 300, ptr %keep, align 2
  br i1 %copy, label %move, label %fill
move:
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %keep, i64 2, i1 false)
  %a = load i16, ptr %tmp, align 2
  ret i16 %a
fill:
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %in, i64 2, i1 false)
  %b = load i16, ptr %keep, align 2
  ret i16 %b
}

define i16 @tgt(i1 %copy, ptr %in) {
entry:
  %keep = alloca i16, align 2
  store i16 300, ptr %keep, align 2
  br i1 %copy, label %move, label %fill
move:
  %a = load i16, ptr %keep, align 2
  ret i16 %a
fill:
  %b = load i16, ptr %keep, align 2
  ret i16 %b
}
