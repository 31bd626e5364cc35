; expect: incorrect
; The first store shows if the call unwinds.
declare void @tick()

define void @src(ptr noalias %p) {
  store i8 1, ptr %p
  call void @tick()
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr noalias %p) {
  call void @tick()
  store i8 2, ptr %p
  ret void
}
