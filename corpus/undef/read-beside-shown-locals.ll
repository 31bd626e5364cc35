; expect: correct
; The first guess at the readings fails. The next needs the locals to lie where the target has them.

declare void @use(ptr, ptr)

define i8 @src(i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  call void @use(ptr %a, ptr %b)
  %x = icmp slt i8 undef, 0
  %y = icmp eq i8 undef, 77
  %s = select i1 %y, i8 -1, i8 1
  %r = select i1 %x, i8 %s, i8 0
  ret i8 %r
}

define i8 @tgt(i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  call void @use(ptr %a, ptr %b)
  %r = select i1 %c, i8 -1, i8 1
  ret i8 %r
}
