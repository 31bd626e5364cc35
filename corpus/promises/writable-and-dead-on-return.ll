; expect: incorrect
; LangRef "writable": the bytes are loaded and stored back on entry. By "dead_on_return" they are then poison, so the
; pair is wrong.
define float @src(ptr writable dereferenceable(4) %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  ret float 1.0
}
define float @tgt(ptr writable dereferenceable(4) dead_on_return %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  ret float 1.0
}
