; expect: incorrect
; The callee leaves the slot pointing to %a, so the source returns 2.
define void @touch(ptr captures(none) %s) memory(argmem: readwrite) {
  ret void
}
define i32 @src() {
  %a = alloca i32
  %slot = alloca ptr
  store ptr %a, ptr %slot
  call void @touch(ptr %slot)
  store i32 1, ptr %a
  %q = load ptr, ptr %slot
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt() {
  %a = alloca i32
  %slot = alloca ptr
  store ptr %a, ptr %slot
  call void @touch(ptr %slot)
  store i32 1, ptr %a
  %q = load ptr, ptr %slot
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 1
}
