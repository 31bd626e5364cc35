; expect: correct
; A constant that is the same everywhere holds its initialiser.
; row: symbol property linkage
@same = weak_odr constant i8 3
@replaceable = weak constant i8 3

define i8 @src() {
  %v = load i8, ptr @same
  ret i8 %v
}

define i8 @tgt() {
  ret i8 3
}
