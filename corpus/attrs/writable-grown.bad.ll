; expect: incorrect
; Only the first four bytes are known to be writable, and the target says so of eight.
define i64 @src(ptr writable dereferenceable(4) %p) {
  %v = load i64, ptr %p
  ret i64 %v
}

define i64 @tgt(ptr writable dereferenceable(8) %p) {
  %v = load i64, ptr %p
  ret i64 %v
}
