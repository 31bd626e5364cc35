; expect: incorrect
; Writing through a readonly argument is undefined, and byval makes no exception.
define i32 @src(ptr byval(i32) %p) {
  store i32 4, ptr %p, align 1
  ret i32 0
}

define i32 @tgt(ptr byval(i32) readonly %p) {
  store i32 4, ptr %p, align 1
  ret i32 0
}
