; expect: incorrect
; A weak constant may be replaced by another.
; row: symbol property linkage
@same = weak_odr constant i8 3
@replaceable = weak constant i8 3

define i8 @src() {
  %v = load i8, ptr @replaceable
  ret i8 %v
}

define i8 @tgt() {
  ret i8 3
}
