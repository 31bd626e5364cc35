; expect: correct
; LangRef "noalias": "This guarantee only holds for memory locations that are modified", and a constant never is.
@fixed = constant i32 1
declare void @use(ptr)
define void @src() {
  call void @use(ptr @fixed)
  ret void
}
define void @tgt() {
  call void @use(ptr noalias @fixed)
  ret void
}
