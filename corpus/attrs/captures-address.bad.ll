; expect: unknown
; A promise that only the target makes must be shown; the test tells something of the address.

define i1 @src(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tgt(ptr captures(none) %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
