; expect: correct
; Right: the offsets are reordered and both GEPs lose inbounds.
define ptr @src(ptr %buf, i64 %len) {
  %end = getelementptr inbounds i16, ptr %buf, i64 %len
  %last = getelementptr inbounds i16, ptr %end, i64 -2
  ret ptr %last
}

define ptr @tgt(ptr %buf, i64 %len) {
  %back = getelementptr i16, ptr %buf, i64 -2
  %last = getelementptr i16, ptr %back, i64 %len
  ret ptr %last
}
