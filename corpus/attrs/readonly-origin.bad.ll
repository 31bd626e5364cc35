; expect: incorrect
; The target writes through its readonly parameter, by way of an aggregate.
define void @src(ptr %p) {
  %s = insertvalue {ptr, i64} poison, ptr %p, 0
  %q = extractvalue {ptr, i64} %s, 0
  store i32 9, ptr %q
  ret void
}
define void @tgt(ptr readonly %p) {
  %s = insertvalue {ptr, i64} poison, ptr %p, 0
  %q = extractvalue {ptr, i64} %s, 0
  store i32 9, ptr %q
  ret void
}
