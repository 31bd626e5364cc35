; expect: correct
; Right: the bitwise not is rebuilt with no poison lane before it feeds the saturating add.
declare <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8>, <2 x i8>)

define <2 x i8> @src(<2 x i8> noundef %used, <2 x i8> noundef %more) {
  %room = xor <2 x i8> %used, <i8 poison, i8 -1>
  %sum = add <2 x i8> %room, %more
  %over = icmp ult <2 x i8> %used, %more
  %r = select <2 x i1> %over, <2 x i8> splat (i8 -1), <2 x i8> %sum
  ret <2 x i8> %r
}

define <2 x i8> @tgt(<2 x i8> noundef %used, <2 x i8> noundef %more) {
  %room = xor <2 x i8> %used, splat (i8 -1)
  %r = call <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8> %room, <2 x i8> %more)
  ret <2 x i8> %r
}
