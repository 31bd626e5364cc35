; expect: incorrect
; LangRef "call": with `musttail` "the call must be tail call optimized in order for the program to be correct".
declare void @next(ptr)

define void @src(ptr %p) {
  musttail call void @next(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @next(ptr %p)
  ret void
}
