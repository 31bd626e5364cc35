; expect: incorrect
; @g may write its copy, which readonly makes undefined.
declare void @g(ptr byval(i32))

define void @src(ptr %p) {
  call void @g(ptr byval(i32) %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr byval(i32) readonly %p)
  ret void
}
