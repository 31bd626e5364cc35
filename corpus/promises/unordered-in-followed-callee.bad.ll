; expect: incorrect
; LangRef "Atomic Memory Ordering Constraints": the source's store is unordered, in a callee, and the target's is plain,
; so a racing reader may see undef.

define void @set(ptr %a) {
  store atomic i32 1, ptr %a unordered, align 4
  ret void
}

define void @src(ptr %p) {
  call void @set(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  store i32 1, ptr %p, align 4
  ret void
}
