; expect: incorrect
; Any pointer refines poison, but storing this one breaks a promise that both sides make.

@slot = global ptr null

define void @src(ptr noundef captures(none) %p) {
  store ptr poison, ptr @slot
  ret void
}

define void @tgt(ptr noundef captures(none) %p) {
  store ptr %p, ptr @slot
  ret void
}
