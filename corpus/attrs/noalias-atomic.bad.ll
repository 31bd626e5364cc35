; expect: incorrect
; Another thread may be updating the counter through its own pointer, which noalias makes undefined.
define i64 @src(ptr %counter) {
  %v = atomicrmw add ptr %counter, i64 1 seq_cst
  ret i64 %v
}

define i64 @tgt(ptr noalias %counter) {
  %v = atomicrmw add ptr %counter, i64 1 seq_cst
  ret i64 %v
}
