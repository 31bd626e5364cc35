; expect: correct
; Right: not (x olt y) is x uge y, which is also true on NaN; swapping the select arms keeps the result.
define i32 @src(double %x, double %y, i32 %a, i32 %b) {
  %c = fcmp olt double %x, %y
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @tgt(double %x, double %y, i32 %a, i32 %b) {
  %c = fcmp uge double %x, %y
  %r = select i1 %c, i32 %b, i32 %a
  ret i32 %r
}
