; expect: correct
; Locals are paired by the calls that they are passed to, whatever their names.

declare void @use(ptr)

define void @src() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  call void @use(ptr %a)
  call void @use(ptr %b)
  call void @use(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %b
  store i32 2, ptr %a
  call void @use(ptr %b)
  call void @use(ptr %a)
  call void @use(ptr %b)
  ret void
}
