; expect: correct
; A test for null captures only that.

define i1 @src(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tgt(ptr captures(address_is_null) %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
