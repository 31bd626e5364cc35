; expect: incorrect
; %p need not point to a string, so `strstr` may read out of bounds.
declare ptr @strstr(ptr, ptr)

define ptr @src(ptr dereferenceable(1) %p) {
  ret ptr %p
}

define ptr @tgt(ptr dereferenceable(1) %p) {
  %r = call ptr @strstr(ptr %p, ptr %p)
  ret ptr %r
}
