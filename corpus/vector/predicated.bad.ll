; expect: incorrect
; The length may be a whole vector, and is never more.
; row: intrinsic experimental.get.vector.length
define i1 @src_length(i32 noundef %n) {
  %r = call i32 @llvm.experimental.get.vector.length.i32(i32 %n, i32 4, i1 false)
  %c = icmp ule i32 %r, 3
  ret i1 %c
}

define i1 @tgt_length(i32 noundef %n) {
  ret i1 true
}

; Of five elements, the machine may take three.
define i32 @src_even_share(i32 noundef %n) {
  %r = call i32 @llvm.experimental.get.vector.length.i32(i32 %n, i32 4, i1 false)
  ret i32 %r
}

define i32 @tgt_even_share(i32 noundef %n) {
  %c = icmp ult i32 %n, 4
  %r = select i1 %c, i32 %n, i32 4
  ret i32 %r
}

; Only an enabled lane divides by zero.
define <2 x i8> @src_division(<2 x i8> noundef %a) {
  %r = insertelement <2 x i8> %a, i8 poison, i32 1
  ret <2 x i8> %r
}

define <2 x i8> @tgt_division(<2 x i8> noundef %a) {
  %r = call <2 x i8> @llvm.vp.udiv.v2i8(<2 x i8> %a, <2 x i8> <i8 1, i8 0>, <2 x i1> splat (i1 true), i32 2)
  ret <2 x i8> %r
}

; A lane that is not enabled is poison.
define <2 x i8> @src_disabled(<2 x i8> noundef %a, <2 x i8> noundef %b, <2 x i1> noundef %m) {
  %r = call <2 x i8> @llvm.smax.v2i8(<2 x i8> %a, <2 x i8> %b)
  ret <2 x i8> %r
}

define <2 x i8> @tgt_disabled(<2 x i8> noundef %a, <2 x i8> noundef %b, <2 x i1> noundef %m) {
  %r = call <2 x i8> @llvm.vp.smax.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m, i32 2)
  ret <2 x i8> %r
}

; A reduction stops at the explicit length.
define i8 @src_reduction(i8 noundef %s, <2 x i8> noundef %a) {
  %x = extractelement <2 x i8> %a, i32 0
  %r = add i8 %s, %x
  ret i8 %r
}

define i8 @tgt_reduction(i8 noundef %s, <2 x i8> noundef %a) {
  %r = call i8 @llvm.vp.reduce.add.v2i8(i8 %s, <2 x i8> %a, <2 x i1> splat (i1 true), i32 2)
  ret i8 %r
}

; Only the lanes before the explicit length are reversed.
define <2 x i8> @src_reverse(<2 x i8> noundef %a) {
  %r = call <2 x i8> @llvm.experimental.vp.reverse.v2i8(<2 x i8> %a, <2 x i1> splat (i1 true), i32 2)
  ret <2 x i8> %r
}

define <2 x i8> @tgt_reverse(<2 x i8> noundef %a) {
  ret <2 x i8> %a
}

; Only the lanes before the explicit length are read.
define i8 @src_load(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_load(ptr noundef %p) {
  %v = call <2 x i8> @llvm.vp.load.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

; The predicate is given as metadata.
define <2 x i1> @src_compare(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  %r = icmp ult <2 x i8> %a, %b
  ret <2 x i1> %r
}

define <2 x i1> @tgt_compare(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  %r = call <2 x i1> @llvm.vp.icmp.v2i8(<2 x i8> %a, <2 x i8> %b, metadata !"slt", <2 x i1> splat (i1 true), i32 2)
  ret <2 x i1> %r
}

; A length beyond the vector is undefined.
define void @src_too_long(<2 x i8> noundef %a) {
  ret void
}

define void @tgt_too_long(<2 x i8> noundef %a) {
  %r = call <2 x i8> @llvm.vp.smax.v2i8(<2 x i8> %a, <2 x i8> %a, <2 x i1> splat (i1 true), i32 3)
  ret void
}

declare i32 @llvm.experimental.get.vector.length.i32(i32, i32, i1)
declare <2 x i8> @llvm.vp.udiv.v2i8(<2 x i8>, <2 x i8>, <2 x i1>, i32)
declare <2 x i8> @llvm.vp.smax.v2i8(<2 x i8>, <2 x i8>, <2 x i1>, i32)
declare i8 @llvm.vp.reduce.add.v2i8(i8, <2 x i8>, <2 x i1>, i32)
declare <2 x i8> @llvm.experimental.vp.reverse.v2i8(<2 x i8>, <2 x i1>, i32)
declare <2 x i8> @llvm.vp.load.v2i8.p0(ptr, <2 x i1>, i32)
declare <2 x i1> @llvm.vp.icmp.v2i8(<2 x i8>, <2 x i8>, metadata, <2 x i1>, i32)
declare <2 x i8> @llvm.smax.v2i8(<2 x i8>, <2 x i8>)
