; expect: correct
; Right: the operand is frozen, so both uses see one value.
define i8 @src(i8 %n) {
  %r = urem i8 %n, 255
  ret i8 %r
}

define i8 @tgt(i8 %n) {
  %once = freeze i8 %n
  %top = icmp eq i8 %once, 255
  %r = select i1 %top, i8 0, i8 %once
  ret i8 %r
}
