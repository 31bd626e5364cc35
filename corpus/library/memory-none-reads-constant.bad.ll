; expect: incorrect unknown
; A `memory(none)` call may read a constant, so the source returns 3.
@abc = constant [4 x i8] c"abc\00"
declare i64 @strlen(ptr)

define i64 @src() {
  %n = call i64 @strlen(ptr @abc) memory(none)
  ret i64 %n
}

define i64 @tgt() {
  ret i64 7
}
