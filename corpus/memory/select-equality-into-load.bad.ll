; expect: incorrect
; Wrong: with %cell pointing to a live i16, src returns 9 but tgt loads from null, which is UB.
define i16 @src(ptr %cell) {
  %none = icmp eq ptr %cell, null
  %v = load i16, ptr %cell, align 2
  %r = select i1 %none, i16 %v, i16 9
  ret i16 %r
}

define i16 @tgt(ptr %cell) {
  %none = icmp eq ptr %cell, null
  %v = load i16, ptr null, align 2
  %r = select i1 %none, i16 %v, i16 9
  ret i16 %r
}
