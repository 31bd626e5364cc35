; expect: incorrect
; LangRef "Operand Bundles": the operands' types belong to the bundle.
declare void @f()

define void @src() {
  call void @f() ["deopt"(i32 0)]
  ret void
}

define void @tgt() {
  call void @f() ["deopt"(float 0.0)]
  ret void
}
