; expect: incorrect unknown bounded
; `__memset_chk` aborts if %n is too large, so it is not `willreturn`.
declare ptr @__memset_chk(ptr, i32, i64, i64)

define void @src(ptr %p, i64 %n) {
  %r = call ptr @__memset_chk(ptr %p, i32 0, i64 %n, i64 4)
  ret void
}

define void @tgt(ptr %p, i64 %n) {
  %r = call ptr @__memset_chk(ptr %p, i32 0, i64 %n, i64 4) willreturn
  ret void
}
