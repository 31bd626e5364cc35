; expect: incorrect
; Wrong: with %buf the start of an 8-byte object and %len = 4, src returns %buf + 4 but tgt first steps before the object and is poison.
define ptr @src(ptr %buf, i64 %len) {
  %end = getelementptr inbounds i16, ptr %buf, i64 %len
  %last = getelementptr inbounds i16, ptr %end, i64 -2
  ret ptr %last
}

define ptr @tgt(ptr %buf, i64 %len) {
  %back = getelementptr inbounds i16, ptr %buf, i64 -2
  %last = getelementptr inbounds i16, ptr %back, i64 %len
  ret ptr %last
}
