; expect: incorrect
; Wrong: with %u = <1, 0> and %w = <1, poison>, src returns <1, 0> but tgt returns <1, poison>.
define <2 x i16> @src(<2 x i16> %u, <2 x i16> %w) {
  %w0 = extractelement <2 x i16> %w, i64 0
  %u0 = extractelement <2 x i16> %u, i64 0
  %u1 = extractelement <2 x i16> %u, i64 1
  %lo = and i16 %u0, %w0
  %hi = and i16 %u1, undef
  %half = insertelement <2 x i16> poison, i16 %lo, i64 0
  %r = insertelement <2 x i16> %half, i16 %hi, i64 1
  ret <2 x i16> %r
}

define <2 x i16> @tgt(<2 x i16> %u, <2 x i16> %w) {
  %r = and <2 x i16> %u, %w
  ret <2 x i16> %r
}
