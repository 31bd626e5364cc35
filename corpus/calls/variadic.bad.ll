; expect: incorrect
; The source calls a variadic function with its own type, and the target with another.
define void @src(ptr %f, double %d) {
  call void (i32, ...) %f(i32 1, double %d)
  ret void
}
define void @tgt(ptr %f, double %d) {
  call void %f(i32 1, double %d)
  ret void
}
