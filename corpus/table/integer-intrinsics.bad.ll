; expect: incorrect

; The highest bit does not stay where it is.
; row: intrinsic bitreverse
define i8 @src_bitreverse(i8 noundef %x) {
  %b = call i8 @llvm.bitreverse.i8(i8 %x)
  %r = lshr i8 %b, 7
  ret i8 %r
}

define i8 @tgt_bitreverse(i8 noundef %x) {
  %r = lshr i8 %x, 7
  ret i8 %r
}

; The bits within each byte keep their order.
; row: intrinsic bswap
define i16 @src_bswap(i16 noundef %x) {
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}

define i16 @tgt_bswap(i16 noundef %x) {
  %r = call i16 @llvm.bitreverse.i16(i16 %x)
  ret i16 %r
}

; Nothing carries: 3 times 3 is 5.
; row: intrinsic clmul
define i8 @src_clmul(i8 noundef %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 3)
  ret i8 %r
}

define i8 @tgt_clmul(i8 noundef %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}

; There are eight bits, and not seven.
; row: intrinsic ctpop
define i8 @src_ctpop(i8 noundef %x) {
  %n = xor i8 %x, -1
  %r = call i8 @llvm.ctpop.i8(i8 %n)
  ret i8 %r
}

define i8 @tgt_ctpop(i8 noundef %x) {
  %c = call i8 @llvm.ctpop.i8(i8 %x)
  %r = sub i8 7, %c
  ret i8 %r
}

; With the flag, zero gives poison.
; row: intrinsic ctlz
define i8 @src_ctlz(i8 noundef %x) {
  %c = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %r = lshr i8 %c, 3
  ret i8 %r
}

define i8 @tgt_ctlz(i8 noundef %x) {
  %c = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  %r = lshr i8 %c, 3
  ret i8 %r
}

; The zeros are counted from the low end.
; row: intrinsic cttz
define i8 @src_cttz(i8 noundef %x) {
  %b = shl i8 1, %x
  %r = call i8 @llvm.cttz.i8(i8 %b, i1 false)
  ret i8 %r
}

define i8 @tgt_cttz(i8 noundef %x) {
  %r = sub i8 7, %x
  ret i8 %r
}

; The low bits come from the second operand.
; row: intrinsic fshl
define i8 @src_fshl(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 11)
  ret i8 %r
}

define i8 @tgt_fshl(i8 noundef %x, i8 noundef %y) {
  %h = shl i8 %x, 3
  %l = lshr i8 %x, 5
  %r = or i8 %h, %l
  ret i8 %r
}

; It does not give the first, as a left shift does.
; row: intrinsic fshr
define i8 @src_fshr(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.fshr.i8(i8 %x, i8 %y, i8 8)
  ret i8 %r
}

define i8 @tgt_fshr(i8 noundef %x, i8 noundef %y) {
  ret i8 %x
}

; With the flag, -128 gives poison.
; row: intrinsic abs
define i8 @src_abs(i8 noundef %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}

define i8 @tgt_abs(i8 noundef %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %r
}

; The unsigned order of 1 and -1 is the opposite.
; row: intrinsic smax
define i8 @src_smax(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_smax(i8 noundef %x, i8 noundef %y) {
  %c = icmp ugt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The unsigned order of 1 and -1 is the opposite.
; row: intrinsic smin
define i8 @src_smin(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_smin(i8 noundef %x, i8 noundef %y) {
  %c = icmp ult i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The signed order of 1 and -1 is the opposite.
; row: intrinsic umax
define i8 @src_umax(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_umax(i8 noundef %x, i8 noundef %y) {
  %c = icmp sgt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The signed order of 1 and -1 is the opposite.
; row: intrinsic umin
define i8 @src_umin(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_umin(i8 noundef %x, i8 noundef %y) {
  %c = icmp slt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The other order differs for 1 and -1.
; row: intrinsic scmp
define i8 @src_scmp(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_scmp(i8 noundef %x, i8 noundef %y) {
  %above = icmp ugt i8 %x, %y
  %below = icmp ult i8 %x, %y
  %a = zext i1 %above to i8
  %r = select i1 %below, i8 -1, i8 %a
  ret i8 %r
}

; The other order differs for 1 and -1.
; row: intrinsic ucmp
define i8 @src_ucmp(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_ucmp(i8 noundef %x, i8 noundef %y) {
  %above = icmp sgt i8 %x, %y
  %below = icmp slt i8 %x, %y
  %a = zext i1 %above to i8
  %r = select i1 %below, i8 -1, i8 %a
  ret i8 %r
}

; -1 + 1 overflows only when unsigned.
; row: intrinsic sadd.with.overflow
define i1 @src_sadd_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_sadd_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, -1
  ret i1 %r
}

; 127 + 1 overflows only when signed.
; row: intrinsic uadd.with.overflow
define i1 @src_uadd_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_uadd_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, 127
  ret i1 %r
}

; 0 - 1 overflows only when unsigned.
; row: intrinsic ssub.with.overflow
define i1 @src_ssub_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_ssub_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, 0
  ret i1 %r
}

; 128 - 1 overflows only when signed.
; row: intrinsic usub.with.overflow
define i1 @src_usub_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_usub_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, -128
  ret i1 %r
}

; 2 times -1 overflows only when unsigned.
; row: intrinsic smul.with.overflow
define i1 @src_smul_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 -1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_smul_with_overflow(i8 noundef %x) {
  %r = icmp ugt i8 %x, 1
  ret i1 %r
}

; 64 times 2 overflows only when signed.
; row: intrinsic umul.with.overflow
define i1 @src_umul_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 2)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_umul_with_overflow(i8 noundef %x) {
  %r = icmp ugt i8 %x, 63
  ret i1 %r
}

; It does not wrap.
; row: intrinsic sadd.sat
define i8 @src_sadd_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_sadd_sat(i8 noundef %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

; It does not wrap.
; row: intrinsic uadd.sat
define i8 @src_uadd_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_uadd_sat(i8 noundef %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

; It does not wrap.
; row: intrinsic ssub.sat
define i8 @src_ssub_sat(i8 noundef %x) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_ssub_sat(i8 noundef %x) {
  %r = sub i8 %x, 1
  ret i8 %r
}

; It does not wrap.
; row: intrinsic usub.sat
define i8 @src_usub_sat(i8 noundef %x) {
  %r = call i8 @llvm.usub.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_usub_sat(i8 noundef %x) {
  %r = sub i8 %x, 1
  ret i8 %r
}

; 64 stops at 127, and does not go on to 128.
; row: intrinsic sshl.sat
define i8 @src_sshl_sat(i8 noundef %x) {
  %r = call i8 @llvm.sshl.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_sshl_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; 64 goes on to 128, and does not stop at 127.
; row: intrinsic ushl.sat
define i8 @src_ushl_sat(i8 noundef %x) {
  %r = call i8 @llvm.ushl.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_ushl_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; The product is scaled.
; row: intrinsic smul.fix
define i8 @src_smul_fix(i8 noundef %x) {
  %r = call i8 @llvm.smul.fix.i8(i8 %x, i8 -2, i32 1)
  ret i8 %r
}

define i8 @tgt_smul_fix(i8 noundef %x) {
  %r = mul i8 %x, -2
  ret i8 %r
}

; The product is scaled.
; row: intrinsic umul.fix
define i8 @src_umul_fix(i8 noundef %x) {
  %r = call i8 @llvm.umul.fix.i8(i8 %x, i8 4, i32 1)
  ret i8 %r
}

define i8 @tgt_umul_fix(i8 noundef %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

; It does not wrap.
; row: intrinsic smul.fix.sat
define i8 @src_smul_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 4, i32 1)
  ret i8 %r
}

define i8 @tgt_smul_fix_sat(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; It does not wrap.
; row: intrinsic umul.fix.sat
define i8 @src_umul_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.umul.fix.sat.i8(i8 %x, i8 4, i32 1)
  ret i8 %r
}

define i8 @tgt_umul_fix_sat(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; The quotient is scaled.
; row: intrinsic sdiv.fix
define i8 @src_sdiv_fix(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix.i8(i8 %x, i8 -1, i32 1)
  ret i8 %r
}

define i8 @tgt_sdiv_fix(i8 noundef %x) {
  %r = sub i8 0, %x
  ret i8 %r
}

; The quotient is scaled.
; row: intrinsic udiv.fix
define i8 @src_udiv_fix(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix.i8(i8 %x, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_udiv_fix(i8 noundef %x) {
  ret i8 %x
}

; It does not wrap.
; row: intrinsic sdiv.fix.sat
define i8 @src_sdiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix.sat.i8(i8 %x, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_sdiv_fix_sat(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; It does not wrap.
; row: intrinsic udiv.fix.sat
define i8 @src_udiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix.sat.i8(i8 %x, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_udiv_fix_sat(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
