; expect: incorrect
; The callee is given the address, and may write there.
declare void @use(i64)
define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  %n = ptrtoint ptr %a to i64
  call void @use(i64 %n)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  %n = ptrtoint ptr %a to i64
  call void @use(i64 %n)
  %v = load i32, ptr %a
  ret i32 1
}
