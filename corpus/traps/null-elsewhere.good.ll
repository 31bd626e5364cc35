; expect: correct
; A pointer that was loaded from is not null.

define i1 @src(ptr %p) {
  %v = load i8, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tgt(ptr %p) {
  ret i1 false
}
