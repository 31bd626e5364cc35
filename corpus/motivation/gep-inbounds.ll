; expect: correct
; With %c false, an inbounds offset from null is poison already, so any pointer may replace it.
declare void @use(ptr)

define void @src(i1 %c, ptr %p) {
  %base = select i1 %c, ptr %p, ptr null
  %field = getelementptr inbounds i8, ptr %base, i64 16
  call void @use(ptr nonnull %field)
  ret void
}

define void @tgt(i1 %c, ptr %p) {
  %field = getelementptr inbounds i8, ptr %p, i64 16
  call void @use(ptr nonnull %field)
  ret void
}
