; expect: incorrect
; ptrtoint captures the provenance too, and the caller gets the integer.
define i64 @src(ptr %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @tgt(ptr captures(address) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
