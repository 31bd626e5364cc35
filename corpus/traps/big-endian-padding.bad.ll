; expect: incorrect
; Where the padding lies is up to the machine.
target datalayout = "E"

define i4 @src(ptr %p) {
  store i4 5, ptr %p
  %v = load i4, ptr %p
  ret i4 %v
}

define i4 @tgt(ptr %p) {
  store i8 5, ptr %p
  ret i4 5
}
