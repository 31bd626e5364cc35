; expect: incorrect
; With Fi8 a function pointer may have its low bit set whatever the function's alignment.
target datalayout = "e-p:32:32-Fi8"
declare void @f() align 4

define i32 @src() {
  %i = ptrtoint ptr @f to i32
  %r = and i32 %i, 1
  ret i32 %r
}

define i32 @tgt() {
  ret i32 0
}
