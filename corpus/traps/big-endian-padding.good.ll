; expect: correct
; A store and a load of one type agree on the padding.
target datalayout = "E"

define i4 @src(ptr %p) {
  store i4 5, ptr %p
  %v = load i4, ptr %p
  ret i4 %v
}

define i4 @tgt(ptr %p) {
  store i4 5, ptr %p
  ret i4 5
}
