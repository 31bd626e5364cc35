; expect: incorrect
; The span ends at the first byte outside the set.
@word = constant [6 x i8] c"abacb\00"
@set = constant [3 x i8] c"ba\00"
declare i64 @strspn(ptr, ptr)

define i64 @src() {
  %r = call i64 @strspn(ptr @word, ptr @set)
  ret i64 %r
}

define i64 @tgt() {
  ret i64 4
}
