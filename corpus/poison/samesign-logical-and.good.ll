; expect: correct
; Right: %n == -7 implies %n < -2, and samesign is dropped with the guard.
define i1 @src(i16 %n) {
  %low = icmp slt i16 %n, -2
  %hit = icmp samesign eq i16 %n, -7
  %r = select i1 %low, i1 %hit, i1 false
  ret i1 %r
}

define i1 @tgt(i16 %n) {
  %hit = icmp eq i16 %n, -7
  ret i1 %hit
}
