; expect: incorrect
; No local lies at null.
define void @src() {
  %a = alloca i32
  %v = load volatile i32, ptr null
  ret void
}

define void @tgt() {
  %a = alloca i32
  %v = load volatile i32, ptr %a
  ret void
}
