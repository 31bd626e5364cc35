; expect: correct
; Right: x is a multiple of 25 exactly when x * inverse(25) mod 2^64 is at most floor((2^64 - 1) / 25).
define i1 @src(i64 noundef %x) {
  %m = urem i64 %x, 25
  %r = icmp eq i64 %m, 0
  ret i1 %r
}

define i1 @tgt(i64 noundef %x) {
  %m = mul i64 %x, -8116567392432202711
  %r = icmp ule i64 %m, 737869762948382064
  ret i1 %r
}
