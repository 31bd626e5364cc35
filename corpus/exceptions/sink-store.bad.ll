; expect: incorrect
; Wrong: @tick may throw; with @state=0 and x=1 the caller's handler then sees @state=1 after src and 0 after tgt.
@state = global i32 0, align 4

declare void @tick() nosync willreturn memory(inaccessiblemem: readwrite)

define void @src(i32 noundef %x) {
  store i32 %x, ptr @state, align 4
  call void @tick()
  ret void
}

define void @tgt(i32 noundef %x) {
  call void @tick()
  store i32 %x, ptr @state, align 4
  ret void
}
