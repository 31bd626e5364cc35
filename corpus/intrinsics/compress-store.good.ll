; expect: correct
; Selected lanes are stored side by side.
; row: intrinsic masked.compressstore

define void @src(ptr %p) {
  call void @llvm.masked.compressstore.v2i8(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 false, i1 true>)
  ret void
}

define void @tgt(ptr %p) {
  store i8 2, ptr %p
  ret void
}
