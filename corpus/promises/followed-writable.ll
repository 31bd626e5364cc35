; expect: incorrect
; LangRef "writable": @get stores back to a constant on entry. So the pair is wrong.
@c = constant i8 7

define i8 @get(ptr writable dereferenceable(1) %a) {
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @src() {
  ret i8 7
}

define i8 @tgt() {
  %v = call i8 @get(ptr @c)
  ret i8 %v
}
