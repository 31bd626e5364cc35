; expect: unknown
; The source is undefined whenever it returns %p, but that is not plain from the text.

define ptr @src(i1 noundef %c, ptr captures(none) %p) {
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}

define ptr @tgt(i1 noundef %c, ptr captures(none) %p) {
  ret ptr null
}
