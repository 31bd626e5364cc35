; expect: correct
; With every lane selected it is a store.
; row: intrinsic masked.store

define void @src(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 true>)
  ret void
}

define void @tgt(ptr %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p, align 1
  ret void
}
