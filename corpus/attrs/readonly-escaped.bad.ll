; expect: incorrect
; The callee can write through the copy of the pointer in the global, which readonly makes undefined.
@g = global ptr null
declare void @f()

define void @src(ptr %p) {
  store ptr %p, ptr @g
  call void @f()
  ret void
}

define void @tgt(ptr readonly %p) {
  store ptr %p, ptr @g
  call void @f()
  ret void
}
