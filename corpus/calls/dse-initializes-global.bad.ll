; expect: incorrect
; Wrong: with @state holding 1 and a @reset that loads @state by name and stores that value through its argument, @state ends as 6 in src and 1 in tgt.
@state = global i32 1, align 4

declare void @reset(ptr) nounwind

define void @src() {
  store i32 6, ptr @state, align 4
  call void @reset(ptr initializes((0, 4)) @state)
  ret void
}

define void @tgt() {
  call void @reset(ptr initializes((0, 4)) @state)
  ret void
}
