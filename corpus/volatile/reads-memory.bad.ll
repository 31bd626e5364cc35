; expect: incorrect
; The volatile load reads the 42 that the deleted store wrote.
define i32 @src() {
  %a = alloca i32
  store i32 42, ptr %a
  %v = load volatile i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  %v = load volatile i32, ptr %a
  ret i32 %v
}
