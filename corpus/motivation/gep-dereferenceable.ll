; expect: correct
; A pointer based on null is never dereferenceable, so the source has UB when %c is false.
declare void @use(ptr)

define void @src(i1 %c, ptr %p) {
  %base = select i1 %c, ptr %p, ptr null
  %field = getelementptr i8, ptr %base, i64 16
  call void @use(ptr dereferenceable(8) %field)
  ret void
}

define void @tgt(i1 %c, ptr %p) {
  %field = getelementptr i8, ptr %p, i64 16
  call void @use(ptr dereferenceable(8) %field)
  ret void
}
