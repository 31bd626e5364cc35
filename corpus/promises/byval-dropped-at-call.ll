; expect: unknown
; LangRef "Parameter Attributes": "ABI attributes must be specified both at the function declaration/definition and
; call-site", and "cannot be safely dropped". So the pair is wrong.
declare void @f(ptr byval(i32))

define void @src(ptr %p) {
  call void @f(ptr byval(i32) %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @f(ptr %p)
  ret void
}
