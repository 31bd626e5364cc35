; expect: correct
; A load of twelve bits needs a store of twelve bits; otherwise it may give anything.

define i12 @src(ptr %p) {
  store i16 5, ptr %p
  %v = load i12, ptr %p
  ret i12 %v
}

define i12 @tgt(ptr %p) {
  store i16 5, ptr %p
  ret i12 6
}
