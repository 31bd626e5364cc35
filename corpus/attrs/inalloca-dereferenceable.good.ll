; expect: correct
; An inalloca argument is dereferenceable, so the load can be speculated.
define i32 @src(i1 noundef %c, ptr inalloca(i32) %p) {
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr %p, align 1
  ret i32 %v
no:
  ret i32 0
}

define i32 @tgt(i1 noundef %c, ptr inalloca(i32) %p) {
  %v = load i32, ptr %p, align 1
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
