; expect: unknown
; The sums on the two sides of the fence may not be regrouped, and 1 + 2048 rounds to 2048. What `reassoc` lets an
; operation give is not modelled, so there is no counterexample.
; row: intrinsic arithmetic.fence
define half @src(half noundef %x) {
  %a = fadd reassoc nsz half %x, 2048.0
  %f = call half @llvm.arithmetic.fence.f16(half %a)
  %r = fsub reassoc nsz half %f, 2048.0
  ret half %r
}

define half @tgt(half noundef %x) {
  ret half %x
}
