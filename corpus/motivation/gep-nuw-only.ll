; expect: incorrect
; With %c false, null + 16 does not wrap and is not null; the target passes %p + 16.
declare void @use(ptr)

define void @src(i1 %c, ptr %p) {
  %base = select i1 %c, ptr %p, ptr null
  %field = getelementptr nuw i8, ptr %base, i64 16
  call void @use(ptr nonnull %field)
  ret void
}

define void @tgt(i1 %c, ptr %p) {
  %field = getelementptr nuw i8, ptr %p, i64 16
  call void @use(ptr nonnull %field)
  ret void
}
