; expect: correct
; The numeral is read in its base.
@word = constant [4 x i8] c"-12\00"
declare i64 @strtol(ptr, ptr, i32)

define i64 @src() {
  %r = call i64 @strtol(ptr @word, ptr null, i32 16)
  ret i64 %r
}

define i64 @tgt() {
  ret i64 -18
}
