; expect: unknown
; LangRef "convergent": with the attribute gone from the indirect call, later passes may move it, and the callee is
; convergent. So the pair is wrong.

define void @src(ptr %f) convergent {
  call void %f() convergent
  ret void
}

define void @tgt(ptr %f) convergent {
  call void %f()
  ret void
}
