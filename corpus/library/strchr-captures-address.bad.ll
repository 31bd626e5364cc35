; expect: incorrect unknown
; The result of `strchr` gives away the address of its argument, which the target rules out.
declare ptr @strchr(ptr, i32)

define ptr @src(ptr %p) {
  %r = call ptr @strchr(ptr %p, i32 0)
  ret ptr %r
}

define ptr @tgt(ptr %p) {
  %r = call ptr @strchr(ptr captures(ret: provenance) %p, i32 0)
  ret ptr %r
}
