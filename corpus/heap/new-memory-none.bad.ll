; expect: incorrect unknown
; `operator new` changes the state of the allocator, which `memory(none)` rules out.
declare ptr @_Znwm(i64)

define ptr @src() {
  %r = call ptr @_Znwm(i64 8)
  ret ptr %r
}

define ptr @tgt() {
  %r = call ptr @_Znwm(i64 8) memory(none)
  ret ptr %r
}
