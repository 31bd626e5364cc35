; expect: correct
; Right: an inbounds offset from a nonnull pointer is nonnull or poison, so the return may be marked nonnull.
define ptr @src(ptr nonnull %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}

define nonnull ptr @tgt(ptr nonnull %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}
