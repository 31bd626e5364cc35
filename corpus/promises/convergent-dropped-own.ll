; expect: unknown
; LangRef "convergent": the function makes a convergent call, and tells its callers that they may move it. So the pair
; is wrong.
declare void @barrier() convergent

define void @src() convergent {
  call void @barrier()
  ret void
}

define void @tgt() {
  call void @barrier()
  ret void
}
