; expect: incorrect
; LangRef "captures Metadata": the store that stays lets only the address out, so a later access through @g is undefined
; in the target alone. So the pair is wrong.
@g = global ptr null

define void @src(ptr %p) {
  store ptr %p, ptr @g, !captures !0
  store ptr %p, ptr @g
  ret void
}

define void @tgt(ptr %p) {
  store ptr %p, ptr @g, !captures !0
  ret void
}

!0 = !{!"address"}
