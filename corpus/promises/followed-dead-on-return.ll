; expect: incorrect
; LangRef "dead_on_return": what @set writes becomes poison when it returns. So the pair is wrong.

define void @set(ptr dead_on_return %a) {
  store i8 1, ptr %a
  ret void
}

define void @src(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void @set(ptr %p)
  ret void
}
