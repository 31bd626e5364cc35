; expect: incorrect
; Two noalias pointers that are only read may be equal.

define i8 @src(ptr noalias %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  %r = zext i1 %same to i8
  ret i8 %r
}

define i8 @tgt(ptr noalias %p, ptr %q) {
  ret i8 0
}
