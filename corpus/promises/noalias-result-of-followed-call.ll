; expect: incorrect
; LangRef "noalias": on a result it says that the pointer is to "storage disjoint from the storage for any other object
; accessible to the caller". @same returns its argument, so the target is undefined. So the pair is wrong.
define ptr @same(ptr %it) {
  ret ptr %it
}
define i32 @src() {
  %a = alloca i32
  %r = call ptr @same(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %r
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  %r = call noalias ptr @same(ptr %a)
  store i32 1, ptr %a
  store i32 2, ptr %r
  %v = load i32, ptr %a
  ret i32 %v
}
