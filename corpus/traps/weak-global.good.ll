; expect: correct
; A global is not at null.
@strong = external global i8
@weak = extern_weak global i8

define i1 @src() {
  %r = icmp eq ptr @strong, null
  ret i1 %r
}

define i1 @tgt() {
  ret i1 false
}
