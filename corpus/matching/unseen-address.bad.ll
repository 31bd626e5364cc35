; expect: incorrect
; It cannot put it at every %p.

define i1 @src(ptr noundef %p) {
  %a = alloca i8
  %c = icmp eq ptr %a, %p
  ret i1 %c
}

define i1 @tgt(ptr noundef %p) {
  ret i1 true
}
