; expect: correct
; The first store shows only on unwinding, when it is dead.
; row: attribute dead_on_unwind
declare void @tick()

define void @src(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @tick()
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr noalias dead_on_unwind %p) {
  call void @tick()
  store i8 2, ptr %p
  ret void
}
