; expect: incorrect
; The copy holds the text.
@word = constant [4 x i8] c"oak\00"
declare void @free(ptr)
declare ptr @strdup(ptr)

define i8 @src() {
  %p = call ptr @strdup(ptr @word)
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}

define i8 @tgt() {
  ret i8 0
}
