; expect: unknown
; LangRef "Pointer Capture": returning a comparison of %p captures its address. The source shows poison there. So the
; pair is wrong.
@g = global i8 0

define i1 @src(ptr captures(none) %p) {
  ret i1 poison
}

define i1 @tgt(ptr captures(none) %p) {
  %c = icmp eq ptr %p, @g
  ret i1 %c
}
