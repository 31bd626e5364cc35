; expect: correct
; A call that writes nothing answers the same twice.
declare i8 @peek() nounwind willreturn memory(read)

define i8 @src() {
  %a = call i8 @peek()
  %b = call i8 @peek()
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt() {
  %a = call i8 @peek()
  ret i8 0
}
