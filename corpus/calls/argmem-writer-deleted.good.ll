; expect: correct
; The call and the store touch only a local that dies on return, and the call returns without unwinding.
declare void @update(ptr captures(none)) memory(argmem: readwrite) willreturn nounwind

define i8 @src(ptr %rec, i8 %tag) {
  %own = alloca i8
  store i8 %tag, ptr %own
  call void @update(ptr %own)
  ret i8 %tag
}

define i8 @tgt(ptr %rec, i8 %tag) {
  ret i8 %tag
}
