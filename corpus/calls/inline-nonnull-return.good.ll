; expect: correct
; Right: the callee is inlined and the nonnull of the outer call is dropped.
declare ptr @find(i32)
declare void @note(ptr)

define ptr @wrapper(i32 %key) {
  %p = call ptr @find(i32 %key)
  call void @note(ptr noundef %p)
  ret ptr %p
}

define ptr @src(i32 %key) {
  %r = call nonnull ptr @wrapper(i32 %key)
  ret ptr %r
}

define ptr @tgt(i32 %key) {
  %p = call ptr @find(i32 %key)
  call void @note(ptr noundef %p)
  ret ptr %p
}
