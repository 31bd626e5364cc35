; expect: incorrect
; Comparing an offset pointer with null tells more of the address than whether it is null.
define i1 @src(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}

define i1 @tgt(ptr captures(address_is_null) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}
