; expect: correct
; The call between the two reads cannot write inaccessible memory.
declare i32 @get() memory(inaccessiblemem: read) nounwind willreturn
declare void @w(ptr) memory(argmem: write) nounwind willreturn
define i32 @src(ptr %p) {
  %u = call i32 @get()
  call void @w(ptr %p)
  %v = call i32 @get()
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %u = call i32 @get()
  call void @w(ptr %p)
  ret i32 %u
}
