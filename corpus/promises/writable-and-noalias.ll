; expect: incorrect
; LangRef "writable": the bytes are stored back on entry. By "noalias" the load through %p = %q is then undefined, so the
; pair is wrong.
define i32 @src(ptr %p, i32 %x, i1 noundef %c, ptr writable dereferenceable(8) %q) {
entry:
  %p2 = load ptr, ptr %p, align 8
  ret i32 0
}
define i32 @tgt(ptr %p, i32 %x, i1 noundef %c, ptr writable dereferenceable(8) noalias %q) {
entry:
  %p2 = load ptr, ptr %p, align 8
  ret i32 0
}
