; expect: correct
; The first callee keeps the pointer only for reading, so the second cannot write the local.
declare void @watch(ptr readonly captures(address, read_provenance))
declare void @other()

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @watch(ptr %a)
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @watch(ptr %a)
  call void @other()
  ret i32 1
}
