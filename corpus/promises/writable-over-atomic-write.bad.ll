; expect: incorrect
; LangRef "writable": the bytes "will be (non-atomically) loaded and stored back on entry". The source writes them only
; atomically, so another thread may be updating them, and the target's plain store races with it.
define void @src(ptr %p) {
  %old = atomicrmw xchg ptr %p, i64 1 monotonic
  ret void
}
define void @tgt(ptr writable dereferenceable(8) %p) {
  %old = atomicrmw xchg ptr %p, i64 1 monotonic
  ret void
}
