; expect: incorrect
; The target allocates 8 bytes and tells `operator delete` that they were 16.
declare ptr @_Znwm(i64)
declare void @_ZdlPvm(ptr, i64)

define void @src() {
  %r = call ptr @_Znwm(i64 16)
  call void @_ZdlPvm(ptr %r, i64 16)
  ret void
}

define void @tgt() {
  %r = call ptr @_Znwm(i64 8)
  call void @_ZdlPvm(ptr %r, i64 16)
  ret void
}
