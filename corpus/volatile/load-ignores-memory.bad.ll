; expect: incorrect
; The volatile load reads the local, which holds 42 in the source and 7 in the target.
define i32 @src() {
  %a = alloca i32
  store i32 42, ptr %a
  %v = load volatile i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 7, ptr %a
  %v = load volatile i32, ptr %a
  ret i32 %v
}
