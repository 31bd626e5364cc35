; expect: incorrect
; A call that may write is an event of its own.
declare i8 @peek() nounwind willreturn memory(read)
declare i8 @get()

define i8 @src() {
  %a = call i8 @get()
  %b = call i8 @get()
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt() {
  %a = call i8 @get()
  ret i8 0
}
