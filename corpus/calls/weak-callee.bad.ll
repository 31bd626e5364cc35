; expect: incorrect
; Wrong: the linker may replace the weak @hook, so its result need not be 7 and the call may have effects.
define weak i32 @hook() {
  ret i32 7
}

define i32 @src() {
  %r = call i32 @hook()
  ret i32 %r
}

define i32 @tgt() {
  ret i32 7
}
