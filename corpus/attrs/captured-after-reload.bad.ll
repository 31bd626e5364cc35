; expect: incorrect
; The argument is reloaded from a local and handed to a callee that may keep it, so it is captured.
declare void @register(i32, ptr)

define void @src(i32 %id, ptr %handler) {
  %handler.addr = alloca ptr
  store ptr %handler, ptr %handler.addr
  %h = load ptr, ptr %handler.addr
  call void @register(i32 %id, ptr %h)
  ret void
}

define void @tgt(i32 %id, ptr captures(none) %handler) {
  %handler.addr = alloca ptr
  store ptr %handler, ptr %handler.addr
  %h = load ptr, ptr %handler.addr
  call void @register(i32 %id, ptr %h)
  ret void
}
