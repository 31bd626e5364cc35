; expect: incorrect
; Wrong: with %field at address 24, src returns a pointer with address 0, which the nonnull result of tgt turns into poison.
define ptr @src(ptr nonnull %field) {
  %owner = getelementptr i32, ptr %field, i64 -6
  ret ptr %owner
}

define nonnull ptr @tgt(ptr nonnull %field) {
  %owner = getelementptr i8, ptr %field, i64 -24
  ret ptr %owner
}
