; expect: incorrect
@word = constant [4 x i8] c"fir\00"
declare i64 @strlen(ptr)
declare i32 @abs(i32) nobuiltin
declare double @rint(double)

; A builtin call has the meaning of its name in spite of the declaration, and abs(-3) is 3.
; row: attribute builtin
define i32 @src_builtin() {
  %r = call i32 @abs(i32 -3) builtin
  ret i32 %r
}

define i32 @tgt_builtin() {
  ret i32 -3
}

; No name has its usual meaning here, so the call cannot be folded.
; row: string attribute no-builtins
define i64 @src_no_builtins() "no-builtins" {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

define i64 @tgt_no_builtins() "no-builtins" {
  ret i64 3
}

; The function that is named may do anything.
; row: string attribute no-builtin-*
define i64 @src_no_builtin() "no-builtin-strlen" {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

define i64 @tgt_no_builtin() "no-builtin-strlen" {
  ret i64 3
}

; The rounding mode may be upward, which gives 3.
; row: attribute strictfp
define double @src_strictfp() strictfp {
  %r = call double @rint(double 2.5) strictfp
  ret double %r
}

define double @tgt_strictfp() strictfp {
  ret double 2.0
}
