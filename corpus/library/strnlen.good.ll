; expect: correct
; The limit caps the length.
@word = constant [6 x i8] c"birch\00"
declare i64 @strnlen(ptr, i64)

define i64 @src(i64 noundef %n) {
  %r = call i64 @strnlen(ptr @word, i64 %n)
  ret i64 %r
}

define i64 @tgt(i64 noundef %n) {
  %r = call i64 @llvm.umin.i64(i64 %n, i64 5)
  ret i64 %r
}
