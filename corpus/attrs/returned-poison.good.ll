; expect: correct
; A function that returns poison does not return its `returned` argument.

define i8 @src(i8 noundef returned %x) {
  %r = add nuw i8 %x, -1
  ret i8 %r
}

define i8 @tgt(i8 noundef returned %x) {
  unreachable
}
