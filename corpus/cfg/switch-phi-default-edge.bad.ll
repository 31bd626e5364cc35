; expect: incorrect
; Wrong: with %op = 0, src takes the default and returns 50 but tgt returns 0.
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
  ret i16 %op
}
