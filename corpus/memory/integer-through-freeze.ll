; expect: unknown
; Both sides load from the same address. The target's integer is too far from %p to be traced to it, which refutes nothing.
define i8 @src(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %low = urem i64 %a, -9223372036854775808
  %q = inttoptr i64 %low to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %f = freeze i64 %a
  %less = sub nuw i64 %f, -9223372036854775808
  %small = icmp ult i64 %f, -9223372036854775808
  %low = select i1 %small, i64 %f, i64 %less
  %q = inttoptr i64 %low to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
