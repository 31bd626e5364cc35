; expect: incorrect
; Wrong: when @find returns null, src passes null to @note but tgt passes poison to its noundef parameter.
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
  %p = call nonnull ptr @find(i32 %key)
  call void @note(ptr noundef %p)
  ret ptr %p
}
