; expect: incorrect
; LangRef "writable": the bytes are stored back on entry. Only the target stores bytes 4 to 7, so the pair is wrong.
@g = external global i32, align 16
define ptr @body(ptr %from, ptr %to) {
  %old = load ptr, ptr %from, align 8
  store volatile i32 1, ptr %to
  ret ptr %old
}
define ptr @src(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  %p3 = call ptr @body(ptr writable dereferenceable(4) %p, ptr @g)
  ret ptr %p3
}
define ptr @tgt(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  %p3 = call ptr @body(ptr writable dereferenceable(8) %p, ptr @g)
  ret ptr %p3
}
