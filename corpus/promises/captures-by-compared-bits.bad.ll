; expect: incorrect
; LangRef "Pointer Capture": the result tells a byte of %p's address, which is read back from a private slot as an
; integer and compared.

define i1 @src(ptr %p) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %v = load i8, ptr %h
  %c = icmp eq i8 %v, 0
  ret i1 %c
}

define i1 @tgt(ptr captures(none) %p) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %v = load i8, ptr %h
  %c = icmp eq i8 %v, 0
  ret i1 %c
}
