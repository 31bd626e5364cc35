; expect: correct
; A builtin call is folded even if the declaration says nobuiltin.
; row: attribute builtin
; row: attribute nobuiltin
@word = constant [4 x i8] c"fir\00"
declare i64 @strlen(ptr) nobuiltin

define i64 @src() {
  %n = call i64 @strlen(ptr @word) builtin
  ret i64 %n
}

define i64 @tgt() {
  ret i64 3
}
