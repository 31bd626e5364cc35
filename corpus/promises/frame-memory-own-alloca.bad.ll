; expect: incorrect
; LangRef "memory(...)": "It is always valid to read and write allocas". @f may load %a from %h and write there, which
; the frame allows and the target's call does not.
declare void @f(ptr) nofree nosync nounwind willreturn

define i8 @src() memory(none) {
  %a = alloca i8
  %h = alloca ptr
  store ptr %a, ptr %h
  store i8 1, ptr %a
  call void @f(ptr %h)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() memory(none) {
  %a = alloca i8
  %h = alloca ptr
  store ptr %a, ptr %h
  store i8 1, ptr %a
  call void @f(ptr %h) memory(argmem: readwrite)
  ret i8 1
}
