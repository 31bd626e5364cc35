; expect: incorrect
; A larger byval type changes where callers must put the arguments.
define i32 @src(ptr byval(i32) align 4 %p, ptr byval(i32) align 4 %q) {
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt(ptr byval([8 x i32]) align 4 %p, ptr byval(i32) align 4 %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
