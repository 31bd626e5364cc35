; expect: correct
; Right: this call cannot unwind and reaches memory only through the argument, which it writes before it reads.
@state = global i32 1, align 4

declare void @reset(ptr) nounwind

define void @src() {
  store i32 6, ptr @state, align 4
  call void @reset(ptr initializes((0, 4)) @state) nounwind willreturn memory(argmem: readwrite)
  ret void
}

define void @tgt() {
  call void @reset(ptr initializes((0, 4)) @state) nounwind willreturn memory(argmem: readwrite)
  ret void
}
