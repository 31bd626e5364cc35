; expect: incorrect
; An undef index still names only one lane.
define <2 x i8> @src() {
  %r = insertelement <2 x i8> zeroinitializer, i8 1, i1 undef
  ret <2 x i8> %r
}

define <2 x i8> @tgt() {
  ret <2 x i8> <i8 1, i8 1>
}
