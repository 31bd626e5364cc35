; expect: correct
; Right: an inbounds GEP of a nonnull pointer is nonnull or already poison.
define ptr @src(ptr nonnull %field) {
  %owner = getelementptr inbounds i32, ptr %field, i64 -6
  ret ptr %owner
}

define nonnull ptr @tgt(ptr nonnull %field) {
  %owner = getelementptr inbounds i8, ptr %field, i64 -24
  ret ptr %owner
}
