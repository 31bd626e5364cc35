; expect: correct
; A selected lane is a load.
; row: intrinsic masked.gather

define i8 @src(ptr %p) {
  %one = insertelement <2 x ptr> poison, ptr %p, i32 0
  %both = insertelement <2 x ptr> %one, ptr %p, i32 1
  %v = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %both, <2 x i1> splat (i1 true), <2 x i8> zeroinitializer)
  %r = extractelement <2 x i8> %v, i32 1
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
