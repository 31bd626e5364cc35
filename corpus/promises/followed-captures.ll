; expect: incorrect
; LangRef "captures": @keep stores its captures(none) parameter in a global. So the pair is wrong.
@g = global ptr null

define void @keep(ptr captures(none) %a) {
  store ptr %a, ptr @g
  ret void
}

define void @src(ptr %p) {
  store ptr %p, ptr @g
  ret void
}

define void @tgt(ptr %p) {
  call void @keep(ptr %p)
  ret void
}
