; expect: incorrect
; LangRef "invariant.load" on a masked load, which LLVM honours. So the pair is wrong.

define <2 x i8> @src(ptr %p, <2 x i1> %m) {
  store i8 1, ptr %p
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> zeroinitializer)
  ret <2 x i8> %v
}

define <2 x i8> @tgt(ptr %p, <2 x i1> %m) {
  store i8 1, ptr %p
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> zeroinitializer), !invariant.load !0
  ret <2 x i8> %v
}

!0 = !{}
