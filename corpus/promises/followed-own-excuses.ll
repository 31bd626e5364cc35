; expect: incorrect
; LangRef "dead_on_unwind": the target turns the stored 1 into poison when @f unwinds. So the pair is wrong.
declare void @f()

define void @nothing(ptr dead_on_unwind %a) {
  ret void
}

define void @src(ptr %p) {
  call void @nothing(ptr null)
  store i8 1, ptr %p
  call void @f()
  ret void
}

define void @tgt(ptr dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @f()
  ret void
}
