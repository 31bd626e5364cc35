; expect: incorrect
; The callee may load from null, and the caller that it is inlined into may not.
define i8 @read(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src(ptr %p) {
  %v = call i8 @read(ptr %p)
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
