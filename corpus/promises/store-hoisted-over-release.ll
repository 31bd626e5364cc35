; expect: unknown
; LangRef "Memory Model for Concurrent Operations": a thread that acquires %p and then reads @g races with the source's
; store and reads undef, so it may as well see the target's earlier store. So the pair is right.
@g = global i32 0
define void @src(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  store i32 1, ptr @g, align 4
  ret void
}
define void @tgt(ptr %p) {
  store i32 1, ptr @g, align 4
  store atomic i32 1, ptr %p release, align 4
  ret void
}
