; expect: incorrect
; An overstated alignment is undefined.

define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, align 8
  ret i32 %v
}
