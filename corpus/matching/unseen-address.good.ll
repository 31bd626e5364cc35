; expect: correct
; The source may put an unseen local away from %p.

define i1 @src(ptr noundef %p) {
  %a = alloca i8
  %c = icmp eq ptr %a, %p
  ret i1 %c
}

define i1 @tgt(ptr noundef %p) {
  ret i1 false
}
