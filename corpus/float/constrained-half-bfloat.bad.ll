; expect: incorrect unknown
; Rounding 1.0 gives 0x3C00 as a half and 0x3F80 as a bfloat.
define i1 @src() strictfp {
  %h = call half @llvm.experimental.constrained.fptrunc.f16.f32(float 1.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %r = bitcast half %h to i16
  %c = icmp eq i16 %r, 15360
  ret i1 %c
}
define i1 @tgt() strictfp {
  %h = call bfloat @llvm.experimental.constrained.fptrunc.bf16.f32(float 1.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %r = bitcast bfloat %h to i16
  %c = icmp eq i16 %r, 15360
  ret i1 %c
}
