; expect: correct
; Right: the load makes a null %cell UB, so the select always takes its false arm.
define i16 @src(ptr %cell) {
  %none = icmp eq ptr %cell, null
  %v = load i16, ptr %cell, align 2
  %r = select i1 %none, i16 %v, i16 9
  ret i16 %r
}

define i16 @tgt(ptr %cell) {
  ret i16 9
}
