; expect: incorrect
; `strcpy` between objects that overlap is undefined, and `memmove` is not.
declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @memmove(ptr, ptr, i64)

define void @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %m = add i64 %n, 1
  call ptr @memmove(ptr %p, ptr %p, i64 %m)
  ret void
}

define void @tgt(ptr %p) {
  call ptr @strcpy(ptr %p, ptr %p)
  ret void
}
