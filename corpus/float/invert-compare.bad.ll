; expect: incorrect
; Wrong: oge is false on NaN too: for x=NaN, y=0.0, a=1, b=2 src returns 2 and tgt returns 1.
define i32 @src(double %x, double %y, i32 %a, i32 %b) {
  %c = fcmp olt double %x, %y
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @tgt(double %x, double %y, i32 %a, i32 %b) {
  %c = fcmp oge double %x, %y
  %r = select i1 %c, i32 %b, i32 %a
  ret i32 %r
}
