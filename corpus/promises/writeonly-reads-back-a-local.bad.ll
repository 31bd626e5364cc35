; expect: incorrect unknown bounded
; The callee reads back what it wrote through its `writeonly` parameter, which is the caller's local.
define i8 @f(ptr writeonly %p) {
  store i8 1, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src() {
  %a = alloca i8
  %v = call i8 @f(ptr %a)
  ret i8 %v
}

define i8 @tgt() {
  ret i8 2
}
