; expect: incorrect unknown bounded
; A pointer in an aggregate argument counts as argument memory at a call, but not in the body.
define void @src({ ptr, i64 } %s) memory(argmem: write) {
  %p = extractvalue { ptr, i64 } %s, 0
  store i8 0, ptr %p
  ret void
}

define void @tgt({ ptr, i64 } %s) memory(argmem: write) {
  unreachable
}
