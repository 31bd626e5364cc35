; expect: incorrect unknown bounded
; @g may write through the copy of the `readonly` parameter of @f.
@slot = global ptr null

declare void @g()

define void @f(ptr readonly %p) {
  store ptr %p, ptr @slot
  call void @g()
  ret void
}

define void @src(ptr %p) {
  store ptr %p, ptr @slot
  call void @g()
  ret void
}

define void @tgt(ptr %p) {
  call void @f(ptr %p)
  ret void
}
