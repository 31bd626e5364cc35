; expect: correct unknown
; @g reaches only a local, so it cannot free a block that was there before the call.
declare void @g(ptr captures(none)) nounwind memory(argmem: readwrite)

define void @src() {
  %a = alloca i32
  call void @g(ptr %a)
  ret void
}

define void @tgt() nofree {
  %a = alloca i32
  call void @g(ptr %a)
  ret void
}
