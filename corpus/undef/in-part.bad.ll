; expect: incorrect
; If %x is 0 or 1 at each use, the target can give 2. If it is wholly undef, the source can give anything.
define i8 @src(i8 %x) {
  %double = shl i8 %x, 1
  %r = sub i8 %double, %x
  ret i8 %x
}

define i8 @tgt(i8 %x) {
  %double = shl i8 %x, 1
  %r = sub i8 %double, %x
  ret i8 %r
}
