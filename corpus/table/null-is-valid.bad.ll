; expect: incorrect
; A pointer that was read through may still be null.
; row: attribute null_pointer_is_valid
define i1 @src(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

define i1 @tgt(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i1 false
}
