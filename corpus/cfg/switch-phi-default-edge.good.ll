; expect: correct
; Right: every value but 4 gives 50.
define i16 @src(i16 %op) {
entry:
  switch i16 %op, label %out [
    i16 4, label %four
    i16 50, label %out
  ]
four:
  br label %out
out:
  %r = phi i16 [ 4, %four ], [ 50, %entry ], [ 50, %entry ]
  ret i16 %r
}

define i16 @tgt(i16 %op) {
  %four = icmp eq i16 %op, 4
  %r = select i1 %four, i16 4, i16 50
  ret i16 %r
}
