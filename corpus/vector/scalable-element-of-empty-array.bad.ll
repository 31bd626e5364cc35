; expect: unsupported
; With a vscale of 2 an element is two bytes long, and the target steps by one.
define ptr @src(ptr %p) vscale_range(2,2) {
  %r = getelementptr [0 x <vscale x 2 x i1>], ptr %p, i64 0, i64 1
  ret ptr %r
}

define ptr @tgt(ptr %p) vscale_range(2,2) {
  %r = getelementptr i8, ptr %p, i64 1
  ret ptr %r
}
