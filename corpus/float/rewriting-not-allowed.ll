; expect: unknown
; The flags do not allow these, so none is proved. They define no set of values, so none is refuted either.
define half @src_one_flag(half noundef %a, half noundef %b, half noundef %c) {
  %x = fadd half %a, %b
  %r = fadd reassoc half %x, %c
  ret half %r
}
define half @tgt_one_flag(half noundef %a, half noundef %b, half noundef %c) {
  %x = fadd half %b, %c
  %r = fadd half %a, %x
  ret half %r
}

define half @src_flag_added(half noundef %a, half noundef %b) {
  %r = fadd reassoc half %a, %b
  ret half %r
}
define half @tgt_flag_added(half noundef %a, half noundef %b) {
  %r = fadd reassoc afn half %a, %b
  ret half %r
}

define half @src_other_value(half noundef %a) {
  %x = fmul reassoc half %a, 3.0
  %r = fadd reassoc half %x, %a
  ret half %r
}
define half @tgt_other_value(half noundef %a) {
  %r = fmul reassoc half %a, 5.0
  ret half %r
}

define half @src_cancel_nan(half noundef %a, half noundef %b) {
  %x = fadd reassoc half %a, %b
  %r = fsub reassoc half %x, %b
  ret half %r
}
define half @tgt_cancel_nan(half noundef %a, half noundef %b) {
  ret half %a
}

define half @src_contract_only(half noundef %a, half noundef %b, half noundef %c) {
  %x = fmul contract half %a, %b
  %r = fmul contract half %x, %c
  ret half %r
}
define half @tgt_contract_only(half noundef %a, half noundef %b, half noundef %c) {
  %x = fmul contract half %b, %c
  %r = fmul contract half %a, %x
  ret half %r
}

define half @src_fence(half noundef %a, half noundef %b, half noundef %c) {
  %x = fadd reassoc half %a, %b
  %y = call half @llvm.arithmetic.fence.f16(half %x)
  %r = fadd reassoc half %y, %c
  ret half %r
}
define half @tgt_fence(half noundef %a, half noundef %b, half noundef %c) {
  %x = fadd reassoc half %b, %c
  %r = fadd reassoc half %a, %x
  ret half %r
}
