; expect: incorrect
; Downward, which the dynamic mode may be, 0 - 0 is -0.
; row: intrinsic experimental.constrained.*
define half @src_downward(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fsub.f16(half %a, half 0.0, metadata !"round.downward", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_downward(half noundef %a) strictfp {
  ret half %a
}

define half @src_dynamic(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fsub.f16(half %a, half 0.0, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_dynamic(half noundef %a) strictfp {
  ret half %a
}
