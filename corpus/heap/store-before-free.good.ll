; expect: correct
; Nobody sees a store to a block that is then freed.
declare void @free(ptr)

define void @src(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @free(ptr %p)
  ret void
}
