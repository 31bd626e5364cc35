; expect: correct
; Only the right to read is captured, so no later call can write the local.
declare void @f(ptr captures(address, read_provenance) readonly)
declare void @h()
define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @f(ptr %a)
  call void @h()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @f(ptr %a)
  call void @h()
  ret i32 1
}
