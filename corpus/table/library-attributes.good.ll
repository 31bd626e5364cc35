; expect: correct
@word = constant [4 x i8] c"fir\00"
declare i64 @strlen(ptr)
declare double @rint(double)

; The call stays, and its arguments may still be simplified.
; row: string attribute no-builtins
define i64 @src_no_builtins() "no-builtins" {
  %p = getelementptr i8, ptr @word, i64 0
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

define i64 @tgt_no_builtins() "no-builtins" {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

; Only the function that is named loses its meaning.
; row: string attribute no-builtin-*
define i64 @src_no_builtin() "no-builtin-strcmp" {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

define i64 @tgt_no_builtin() "no-builtin-strcmp" {
  ret i64 3
}

; A whole number rounds to itself in every rounding mode.
; row: attribute strictfp
define double @src_strictfp() strictfp {
  %r = call double @rint(double 2.0) strictfp
  ret double %r
}

define double @tgt_strictfp() strictfp {
  ret double 2.0
}
