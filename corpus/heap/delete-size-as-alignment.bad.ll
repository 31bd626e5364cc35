; expect: incorrect unknown bounded
; The target frees with the block's size as its alignment.
declare void @_ZdlPvmSt11align_val_t(ptr, i64, i64)
declare void @_ZdlPvSt11align_val_t(ptr, i64)

define void @src(ptr %p) {
  call void @_ZdlPvmSt11align_val_t(ptr %p, i64 64, i64 32)
  ret void
}

define void @tgt(ptr %p) {
  call void @_ZdlPvSt11align_val_t(ptr %p, i64 64)
  ret void
}
