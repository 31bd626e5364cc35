; expect: incorrect unknown
; Another thread that was given the local may load it atomically, and then races with the plain store.
declare void @share(ptr)

define void @src() {
  %p = alloca i32, align 4
  call void @share(ptr %p)
  store atomic i32 1, ptr %p unordered, align 4
  call void @share(ptr null)
  ret void
}

define void @tgt() {
  %p = alloca i32, align 4
  call void @share(ptr %p)
  store i32 1, ptr %p, align 4
  call void @share(ptr null)
  ret void
}
