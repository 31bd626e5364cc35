; expect: incorrect
; LangRef "memory(...)": @peek may read memory, and the target says that it reads none.
declare i8 @peek() speculatable memory(read) nounwind willreturn

define i8 @src() {
  %r = call i8 @peek()
  ret i8 %r
}

define i8 @tgt() memory(none) {
  %r = call i8 @peek()
  ret i8 %r
}
