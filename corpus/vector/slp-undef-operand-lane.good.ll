; expect: correct
; Right: the undef operand is replaced by a constant and lane 1 of %w stays unused.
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
  %mask = insertelement <2 x i16> %w, i16 255, i64 1
  %r = and <2 x i16> %u, %mask
  ret <2 x i16> %r
}
