; expect: incorrect unknown
; The load of the target is not atomic for other threads, so a racing atomic store makes it undef.
define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p syncscope("singlethread") unordered, align 4
  ret i32 %v
}
