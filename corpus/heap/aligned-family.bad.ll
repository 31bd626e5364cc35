; expect: incorrect
; A block from the aligned operator new must go to the aligned operator delete.
declare void @_ZdlPv(ptr)
declare void @_ZdlPvSt11align_val_t(ptr, i64)

define void @src(ptr %p) {
  call void @_ZdlPvSt11align_val_t(ptr %p, i64 64)
  ret void
}

define void @tgt(ptr %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}
