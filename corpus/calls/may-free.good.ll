; expect: correct
; The call neither writes the byte nor frees it.
declare void @keeps() nofree memory(inaccessiblemem: readwrite)
declare void @frees() memory(inaccessiblemem: readwrite)

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  call void @keeps()
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  call void @keeps()
  %v = load i8, ptr %p
  ret i8 %v
}
