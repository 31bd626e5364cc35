; expect: incorrect
; The call may write through its argument, so neither it nor the store that it reads is dead.
declare void @update(ptr captures(none)) memory(argmem: readwrite) willreturn nounwind

define i8 @src(ptr %rec, i8 %tag) {
  store i8 %tag, ptr %rec
  call void @update(ptr %rec)
  ret i8 %tag
}

define i8 @tgt(ptr %rec, i8 %tag) {
  ret i8 %tag
}
