; expect: incorrect unknown bounded
; The field that is returned is undef, and not %p.
define ptr @src(ptr captures(none) noundef %p) {
  %s = insertvalue { ptr, ptr } undef, ptr %p, 0
  %r = extractvalue { ptr, ptr } %s, 1
  ret ptr %r
}

define ptr @tgt(ptr captures(none) noundef %p) {
  unreachable
}
