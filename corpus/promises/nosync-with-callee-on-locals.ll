; expect: unknown
; FunctionAttrs infers `nosync` here, though nothing says that @get does not synchronise.
declare void @get(ptr) nounwind memory(argmem: read)

define void @src() {
  %a = alloca i32
  call void @get(ptr %a)
  ret void
}

define void @tgt() nosync {
  %a = alloca i32
  call void @get(ptr %a)
  ret void
}
