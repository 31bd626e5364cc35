; expect: correct
; The callee makes no poison or undef from a defined argument, so the freeze does nothing.
declare i32 @f(i32) nocreateundeforpoison

define i32 @src(i32 noundef %x) {
  %r = call i32 @f(i32 %x)
  %s = freeze i32 %r
  ret i32 %s
}

define i32 @tgt(i32 noundef %x) {
  %r = call i32 @f(i32 %x)
  ret i32 %r
}
