; expect: incorrect
; An extern_weak global may be missing.
@strong = external global i8
@weak = extern_weak global i8

define i1 @src() {
  %r = icmp eq ptr @weak, null
  ret i1 %r
}

define i1 @tgt() {
  ret i1 false
}
