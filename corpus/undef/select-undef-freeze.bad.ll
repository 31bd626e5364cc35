; expect: incorrect
; One condition picks both lanes, so the frozen vector is never mixed.
define <2 x i8> @src() {
  %v = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 -1)
  %r = freeze <2 x i8> %v
  ret <2 x i8> %r
}

define <2 x i8> @tgt() {
  ret <2 x i8> <i8 0, i8 -1>
}
