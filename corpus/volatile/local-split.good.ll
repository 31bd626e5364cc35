; expect: correct
; A local may lie anywhere, so its one used field can become a local of its own.
define i32 @src() {
  %a = alloca { i32, i32 }, align 4
  %f = getelementptr inbounds i8, ptr %a, i64 4
  store volatile i32 4, ptr %f
  %v = load volatile i32, ptr %f
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32, align 4
  store volatile i32 4, ptr %a
  %v = load volatile i32, ptr %a
  ret i32 %v
}
