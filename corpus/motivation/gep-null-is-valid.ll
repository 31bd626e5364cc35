; expect: incorrect
; Where null is a valid address, an object may live there, so null + 16 is in bounds.
declare void @use(ptr)

define void @src(i1 %c, ptr %p) null_pointer_is_valid {
  %base = select i1 %c, ptr %p, ptr null
  %field = getelementptr inbounds i8, ptr %base, i64 16
  call void @use(ptr nonnull %field)
  ret void
}

define void @tgt(i1 %c, ptr %p) null_pointer_is_valid {
  %field = getelementptr inbounds i8, ptr %p, i64 16
  call void @use(ptr nonnull %field)
  ret void
}
