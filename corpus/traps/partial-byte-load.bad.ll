; expect: incorrect
; A load of twelve bits gives what such a store wrote.

define i12 @src(ptr %p) {
  store i12 5, ptr %p
  %v = load i12, ptr %p
  ret i12 %v
}

define i12 @tgt(ptr %p) {
  store i12 5, ptr %p
  ret i12 6
}
