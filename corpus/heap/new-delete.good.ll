; expect: correct
; A pair of new and delete can go.
declare ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
declare void @_ZdlPvm(ptr, i64)

define void @src(ptr %q) {
  %p = call ptr @_Znwm(i64 8)
  call void @_ZdlPvm(ptr %p, i64 8)
  call void @_ZdlPv(ptr %q)
  ret void
}

define void @tgt(ptr %q) {
  call void @_ZdlPv(ptr %q)
  ret void
}
