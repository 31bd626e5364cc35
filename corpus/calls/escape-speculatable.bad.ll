; expect: incorrect
; The speculatable callee returns its argument, so the source returns 2.
define ptr @same(ptr %p) speculatable memory(none) nounwind willreturn {
  ret ptr %p
}
define i32 @src() {
  %a = alloca i32
  %q = call ptr @same(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  %q = call ptr @same(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 1
}
