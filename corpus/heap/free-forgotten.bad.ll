; expect: incorrect
; The target loads from the block after freeing it.
declare void @free(ptr)
declare i32 @abs(i32)
declare void @tick() memory(inaccessiblemem: readwrite) nounwind willreturn
define i32 @src(ptr %p, i32 noundef %x) {
  %u = load i32, ptr %p
  %dead = call i32 @abs(i32 5)
  call void @tick()
  %v = load i32, ptr %p
  call void @free(ptr %p)
  call void @tick()
  ret i32 %v
}
define i32 @tgt(ptr %p, i32 noundef %x) {
  call void @free(ptr %p)
  call void @tick()
  %v = load i32, ptr %p
  call void @tick()
  ret i32 %v
}
