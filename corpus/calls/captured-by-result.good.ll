; expect: correct
; The local is captured only by a result that goes nowhere, so the second callee cannot reach it.
declare ptr @pass(ptr captures(ret: address, provenance))
declare void @other()

define i32 @src() {
  %a = alloca i32
  %r = call ptr @pass(ptr %a)
  store i32 1, ptr %a
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  %r = call ptr @pass(ptr %a)
  store i32 1, ptr %a
  call void @other()
  ret i32 1
}
