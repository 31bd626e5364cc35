; expect: correct unknown
; InstCombine does this, and it is right because `strlcpy` between objects that overlap is undefined.
declare i64 @strlcpy(ptr, ptr, i64)
declare i64 @strlen(ptr)

define i64 @src(ptr %p, ptr %q) {
  %r = call i64 @strlcpy(ptr %p, ptr %q, i64 1)
  ret i64 %r
}

define i64 @tgt(ptr %p, ptr %q) {
  store i8 0, ptr %p
  %r = call i64 @strlen(ptr %q)
  ret i64 %r
}
