; expect: correct
; Sums in each rounding mode. Near 2048 the halves are two apart.
; row: intrinsic experimental.constrained.*
define half @src_zero(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fsub.f16(half %a, half 0.0, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_zero(half noundef %a) strictfp {
  ret half %a
}

define half @src_up(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half 2048.0, half 0.5, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_up(half noundef %a) strictfp {
  ret half 2050.0
}

define half @src_down(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half -2048.0, half -0.5, metadata !"round.downward", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_down(half noundef %a) strictfp {
  ret half -2050.0
}

define half @src_toward_zero(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half 2048.0, half 1.5, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_toward_zero(half noundef %a) strictfp {
  ret half 2048.0
}

define half @src_tie(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half 2048.0, half 1.0, metadata !"round.tonearestaway", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_tie(half noundef %a) strictfp {
  ret half 2050.0
}

define half @src_no_overflow(half noundef %a) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half 65504.0, half 65504.0, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_no_overflow(half noundef %a) strictfp {
  ret half 65504.0
}

define half @src_commuted(half noundef %a, half noundef %b) strictfp {
  %r = call half @llvm.experimental.constrained.fmul.f16(half %a, half %b, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  ret half %r
}
define half @tgt_commuted(half noundef %a, half noundef %b) strictfp {
  %r = call half @llvm.experimental.constrained.fmul.f16(half %b, half %a, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  ret half %r
}
