; expect: incorrect
; A volatile load may change inaccessible state, which memory(argmem: read) rules out.
define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p) memory(argmem: read) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}
