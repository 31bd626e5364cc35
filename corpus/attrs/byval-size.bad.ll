; expect: incorrect
; The target is given a copy of one byte, and reads eight.
define i64 @src(ptr byval(i64) align 8 %p) {
  %v = load i64, ptr %p
  ret i64 %v
}
define i64 @tgt(ptr byval(i8) align 8 %p) {
  %v = load i64, ptr %p
  ret i64 %v
}
