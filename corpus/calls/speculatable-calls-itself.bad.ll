; expect: incorrect unknown bounded
; The target calls itself for ever.
define i8 @src(i8 %x) speculatable memory(none) nounwind willreturn {
  ret i8 %x
}

define i8 @tgt(i8 %x) speculatable memory(none) nounwind willreturn {
  %r = call i8 @tgt(i8 %x)
  ret i8 %x
}
