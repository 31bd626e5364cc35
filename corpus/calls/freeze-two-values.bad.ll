; expect: incorrect
; Wrong: src always returns the value it passed to @report, but tgt passes 12 and returns 34.
declare void @report(i16)

define i16 @src() {
  %pick = freeze i16 poison
  call void @report(i16 %pick)
  ret i16 %pick
}

define i16 @tgt() {
  call void @report(i16 12)
  ret i16 34
}
