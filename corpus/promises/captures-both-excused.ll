; expect: unknown
; LangRef "Pointer Capture", rule 1: a store that is overwritten captures nothing, so the source is defined. So the pair
; is wrong.
@g = global ptr null
declare void @keep(ptr)

define void @src(ptr captures(none) %p) {
  store ptr %p, ptr @g
  store ptr null, ptr @g
  call void @keep(ptr poison)
  ret void
}

define void @tgt(ptr captures(none) %p) {
  store ptr null, ptr @g
  call void @keep(ptr %p)
  ret void
}
