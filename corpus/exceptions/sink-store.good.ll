; expect: correct
; Right: @tick cannot see @state, always returns and never throws, so the store may sink below it.
@state = global i32 0, align 4

declare void @tick() nounwind nosync willreturn memory(inaccessiblemem: readwrite)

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
