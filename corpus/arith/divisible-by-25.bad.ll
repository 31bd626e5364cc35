; expect: incorrect
; Wrong for one input only, the largest multiple: x=18446744073709551600 gives true in src and false in tgt.
define i1 @src(i64 noundef %x) {
  %m = urem i64 %x, 25
  %r = icmp eq i64 %m, 0
  ret i1 %r
}

define i1 @tgt(i64 noundef %x) {
  %m = mul i64 %x, -8116567392432202711
  %r = icmp ult i64 %m, 737869762948382064
  ret i1 %r
}
