; expect: unknown
; LangRef "Assume Operand Bundles": dereferenceability holds only at the point of the assumption. @f may free %p. So the
; pair is wrong.
declare void @f(ptr)

define void @src(ptr %p) {
  call void @llvm.assume(i1 true) ["dereferenceable_or_null"(ptr %p, i64 4)]
  call void @f(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @f(ptr %p)
  call void @llvm.assume(i1 true) ["dereferenceable_or_null"(ptr %p, i64 4)]
  ret void
}
