; expect: incorrect
; The callee need not write, and then the store is seen.
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
define void @src_caller(ptr %p) {
  store i32 1, ptr %p
  call void @fill(ptr %p)
  ret void
}

define void @tgt_caller(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

define i32 @src_local() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_local() {
  %a = alloca i32
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}
