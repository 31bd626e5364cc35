; expect: incorrect unknown bounded
; In @f, which has "no-builtins", `strlen` may be any function.
@s = constant [2 x i8] c"a\00"

declare i64 @strlen(ptr)

define i64 @f() "no-builtins" {
  %n = call i64 @strlen(ptr @s)
  ret i64 %n
}

define i64 @src() {
  %n = call i64 @f()
  ret i64 %n
}

define i64 @tgt() {
  ret i64 1
}
