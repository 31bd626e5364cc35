; expect: unknown
; LangRef "memory(...)": any function may read a global constant, and %p may point to one. Then the source is defined.
define i8 @src(ptr %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 0
}
