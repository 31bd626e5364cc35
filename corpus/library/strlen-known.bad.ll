; expect: incorrect
; A string ends at its first zero.
@word = constant [8 x i8] c"elm\00ash\00"
declare i64 @strlen(ptr)

define i64 @src() {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

define i64 @tgt() {
  ret i64 7
}
