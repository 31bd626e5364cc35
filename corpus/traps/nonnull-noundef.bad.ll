; expect: incorrect
; Wrong: noundef turns poison into undefined behaviour: for p=null src returns poison and tgt is undefined.
define ptr @src(ptr nonnull %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}

define noundef nonnull ptr @tgt(ptr nonnull %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}
