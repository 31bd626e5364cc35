; expect: incorrect
; A call that writes only its own state may still free the block.
declare void @keeps() nofree memory(inaccessiblemem: readwrite)
declare void @frees() memory(inaccessiblemem: readwrite)

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  call void @frees()
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  call void @frees()
  %v = load i8, ptr %p
  ret i8 %v
}
