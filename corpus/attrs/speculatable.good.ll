; expect: correct
; A speculatable call can be hoisted.
; row: attribute speculatable
declare i8 @safe(i8) speculatable nounwind willreturn memory(none)
declare i8 @pure(i8) nounwind willreturn memory(none)

define i8 @src(i1 %c, i8 %x) {
  br i1 %c, label %yes, label %no
yes:
  %v = call i8 @safe(i8 %x)
  ret i8 %v
no:
  ret i8 0
}

define i8 @tgt(i1 %c, i8 %x) {
  %v = call i8 @safe(i8 %x)
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
