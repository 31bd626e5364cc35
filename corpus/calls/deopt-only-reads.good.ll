; expect: correct unknown
; A deopt bundle reads its operands and does not capture them, so @g cannot write the local.
declare void @g()

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @g() [ "deopt"(ptr %a) ]
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @g() [ "deopt"(ptr %a) ]
  ret i32 1
}
