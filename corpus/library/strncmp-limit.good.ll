; expect: correct
; The strings agree within the limit.
@a = constant [5 x i8] c"pine\00"
@b = constant [5 x i8] c"pink\00"
declare i32 @strncmp(ptr, ptr, i64)

define i32 @src() {
  %r = call i32 @strncmp(ptr @a, ptr @b, i64 3)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 0
}
