; expect: incorrect
; LangRef "initializes": "If the byte is stored with a volatile or atomic write, the behavior is undefined" before it is
; initialised. So the pair is wrong.

define void @src(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  store volatile i32 1, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p) {
  store volatile i32 1, ptr %p
  ret void
}
