; expect: incorrect
; A nofree callee that may synchronise can have another thread free the block, so the load cannot be speculated.
declare void @f() nofree

define i32 @src(ptr %p, i1 noundef %c) {
  store i32 0, ptr %p
  call void @f()
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr %p
  ret i32 %v
no:
  ret i32 0
}

define i32 @tgt(ptr %p, i1 noundef %c) {
  store i32 0, ptr %p
  call void @f()
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
