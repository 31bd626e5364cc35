; One case of a fold. What is the rule behind it?
define i8 @src(i8 %x) {
  %a = shl i8 %x, 3
  %r = lshr i8 %a, 3
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = and i8 %x, 31
  ret i8 %r
}
