; expect: correct
; Right: the freeze is resolved to the same constant at both uses.
declare void @report(i16)

define i16 @src() {
  %pick = freeze i16 poison
  call void @report(i16 %pick)
  ret i16 %pick
}

define i16 @tgt() {
  call void @report(i16 12)
  ret i16 12
}
