; expect: incorrect
; Being the pointer operand of a volatile access captures a pointer.
define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr captures(none) %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}
