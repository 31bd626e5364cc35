; expect: incorrect
; The source returns 1 and the target never does: it has undefined behaviour or returns 2.
define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i32, ptr %q
  %w = add i32 %v, 1
  ret i32 %w
}
