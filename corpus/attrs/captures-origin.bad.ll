; expect: incorrect
; The target returns its captures(none) parameter inside an aggregate.
define {ptr, i64} @src(ptr %p) {
  %s = insertvalue {ptr, i64} zeroinitializer, ptr %p, 0
  ret {ptr, i64} %s
}
define {ptr, i64} @tgt(ptr captures(none) %p) {
  %s = insertvalue {ptr, i64} zeroinitializer, ptr %p, 0
  ret {ptr, i64} %s
}
