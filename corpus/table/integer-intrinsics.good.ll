; expect: correct

; The lowest bit becomes the highest.
; row: intrinsic bitreverse
define i8 @src_bitreverse(i8 noundef %x) {
  %b = call i8 @llvm.bitreverse.i8(i8 %x)
  %r = lshr i8 %b, 7
  ret i8 %r
}

define i8 @tgt_bitreverse(i8 noundef %x) {
  %r = and i8 %x, 1
  ret i8 %r
}

; Swapping two bytes is a rotation by 8.
; row: intrinsic bswap
define i16 @src_bswap(i16 noundef %x) {
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}

define i16 @tgt_bswap(i16 noundef %x) {
  %r = call i16 @llvm.fshl.i16(i16 %x, i16 %x, i16 8)
  ret i16 %r
}

; The partial products are joined by xor.
; row: intrinsic clmul
define i8 @src_clmul(i8 noundef %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 3)
  ret i8 %r
}

define i8 @tgt_clmul(i8 noundef %x) {
  %s = shl i8 %x, 1
  %r = xor i8 %s, %x
  ret i8 %r
}

; The ones of the complement are the zeros.
; row: intrinsic ctpop
define i8 @src_ctpop(i8 noundef %x) {
  %n = xor i8 %x, -1
  %r = call i8 @llvm.ctpop.i8(i8 %n)
  ret i8 %r
}

define i8 @tgt_ctpop(i8 noundef %x) {
  %c = call i8 @llvm.ctpop.i8(i8 %x)
  %r = sub i8 8, %c
  ret i8 %r
}

; Only zero has eight leading zeros.
; row: intrinsic ctlz
define i8 @src_ctlz(i8 noundef %x) {
  %c = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %r = lshr i8 %c, 3
  ret i8 %r
}

define i8 @tgt_ctlz(i8 noundef %x) {
  %z = icmp eq i8 %x, 0
  %r = zext i1 %z to i8
  ret i8 %r
}

; The only set bit has as many zeros below it as it was shifted.
; row: intrinsic cttz
define i8 @src_cttz(i8 noundef %x) {
  %b = shl i8 1, %x
  %r = call i8 @llvm.cttz.i8(i8 %b, i1 false)
  ret i8 %r
}

define i8 @tgt_cttz(i8 noundef %x) {
  ret i8 %x
}

; The amount is taken modulo the width.
; row: intrinsic fshl
define i8 @src_fshl(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 11)
  ret i8 %r
}

define i8 @tgt_fshl(i8 noundef %x, i8 noundef %y) {
  %h = shl i8 %x, 3
  %l = lshr i8 %y, 5
  %r = or i8 %h, %l
  ret i8 %r
}

; A shift by the width is none, and gives the second operand.
; row: intrinsic fshr
define i8 @src_fshr(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.fshr.i8(i8 %x, i8 %y, i8 8)
  ret i8 %r
}

define i8 @tgt_fshr(i8 noundef %x, i8 noundef %y) {
  ret i8 %y
}

; A negative number is negated, and -128 stays.
; row: intrinsic abs
define i8 @src_abs(i8 noundef %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}

define i8 @tgt_abs(i8 noundef %x) {
  %n = sub i8 0, %x
  %c = icmp slt i8 %x, 0
  %r = select i1 %c, i8 %n, i8 %x
  ret i8 %r
}

; The comparison is signed.
; row: intrinsic smax
define i8 @src_smax(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_smax(i8 noundef %x, i8 noundef %y) {
  %c = icmp sgt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The comparison is signed.
; row: intrinsic smin
define i8 @src_smin(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_smin(i8 noundef %x, i8 noundef %y) {
  %c = icmp slt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The comparison is unsigned.
; row: intrinsic umax
define i8 @src_umax(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_umax(i8 noundef %x, i8 noundef %y) {
  %c = icmp ugt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The comparison is unsigned.
; row: intrinsic umin
define i8 @src_umin(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_umin(i8 noundef %x, i8 noundef %y) {
  %c = icmp ult i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; The result is -1, 0 or 1, by the signed order.
; row: intrinsic scmp
define i8 @src_scmp(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_scmp(i8 noundef %x, i8 noundef %y) {
  %above = icmp sgt i8 %x, %y
  %below = icmp slt i8 %x, %y
  %a = zext i1 %above to i8
  %r = select i1 %below, i8 -1, i8 %a
  ret i8 %r
}

; The result is -1, 0 or 1, by the unsigned order.
; row: intrinsic ucmp
define i8 @src_ucmp(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @tgt_ucmp(i8 noundef %x, i8 noundef %y) {
  %above = icmp ugt i8 %x, %y
  %below = icmp ult i8 %x, %y
  %a = zext i1 %above to i8
  %r = select i1 %below, i8 -1, i8 %a
  ret i8 %r
}

; Only 127 + 1 overflows.
; row: intrinsic sadd.with.overflow
define i1 @src_sadd_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_sadd_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, 127
  ret i1 %r
}

; Only 255 + 1 overflows.
; row: intrinsic uadd.with.overflow
define i1 @src_uadd_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_uadd_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, -1
  ret i1 %r
}

; Only -128 - 1 overflows.
; row: intrinsic ssub.with.overflow
define i1 @src_ssub_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_ssub_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, -128
  ret i1 %r
}

; Only 0 - 1 overflows.
; row: intrinsic usub.with.overflow
define i1 @src_usub_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_usub_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, 0
  ret i1 %r
}

; Only -128 has no negation.
; row: intrinsic smul.with.overflow
define i1 @src_smul_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 -1)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_smul_with_overflow(i8 noundef %x) {
  %r = icmp eq i8 %x, -128
  ret i1 %r
}

; Doubling overflows from 128 on.
; row: intrinsic umul.with.overflow
define i1 @src_umul_with_overflow(i8 noundef %x) {
  %both = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 2)
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}

define i1 @tgt_umul_with_overflow(i8 noundef %x) {
  %r = icmp ugt i8 %x, 127
  ret i1 %r
}

; The sum stops at 127.
; row: intrinsic sadd.sat
define i8 @src_sadd_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_sadd_sat(i8 noundef %x) {
  %m = call i8 @llvm.smin.i8(i8 %x, i8 126)
  %r = add i8 %m, 1
  ret i8 %r
}

; The sum stops at 255.
; row: intrinsic uadd.sat
define i8 @src_uadd_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_uadd_sat(i8 noundef %x) {
  %m = call i8 @llvm.umin.i8(i8 %x, i8 -2)
  %r = add i8 %m, 1
  ret i8 %r
}

; The difference stops at -128.
; row: intrinsic ssub.sat
define i8 @src_ssub_sat(i8 noundef %x) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_ssub_sat(i8 noundef %x) {
  %m = call i8 @llvm.smax.i8(i8 %x, i8 -127)
  %r = sub i8 %m, 1
  ret i8 %r
}

; The difference stops at 0.
; row: intrinsic usub.sat
define i8 @src_usub_sat(i8 noundef %x) {
  %r = call i8 @llvm.usub.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_usub_sat(i8 noundef %x) {
  %m = call i8 @llvm.umax.i8(i8 %x, i8 1)
  %r = sub i8 %m, 1
  ret i8 %r
}

; A shift by one is a signed sum that saturates.
; row: intrinsic sshl.sat
define i8 @src_sshl_sat(i8 noundef %x) {
  %r = call i8 @llvm.sshl.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_sshl_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; A shift by one is an unsigned sum that saturates.
; row: intrinsic ushl.sat
define i8 @src_ushl_sat(i8 noundef %x) {
  %r = call i8 @llvm.ushl.sat.i8(i8 %x, i8 1)
  ret i8 %r
}

define i8 @tgt_ushl_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; With one bit of fraction, -2 stands for -1.0.
; row: intrinsic smul.fix
define i8 @src_smul_fix(i8 noundef %x) {
  %r = call i8 @llvm.smul.fix.i8(i8 %x, i8 -2, i32 1)
  ret i8 %r
}

define i8 @tgt_smul_fix(i8 noundef %x) {
  %r = sub i8 0, %x
  ret i8 %r
}

; With one bit of fraction, 4 stands for 2.0.
; row: intrinsic umul.fix
define i8 @src_umul_fix(i8 noundef %x) {
  %r = call i8 @llvm.umul.fix.i8(i8 %x, i8 4, i32 1)
  ret i8 %r
}

define i8 @tgt_umul_fix(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; Times 2.0 is a signed sum that saturates.
; row: intrinsic smul.fix.sat
define i8 @src_smul_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 4, i32 1)
  ret i8 %r
}

define i8 @tgt_smul_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; Times 2.0 is an unsigned sum that saturates.
; row: intrinsic umul.fix.sat
define i8 @src_umul_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.umul.fix.sat.i8(i8 %x, i8 4, i32 1)
  ret i8 %r
}

define i8 @tgt_umul_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; With one bit of fraction, -1 stands for -0.5.
; row: intrinsic sdiv.fix
define i8 @src_sdiv_fix(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix.i8(i8 %x, i8 -1, i32 1)
  ret i8 %r
}

define i8 @tgt_sdiv_fix(i8 noundef %x) {
  %r = mul i8 %x, -2
  ret i8 %r
}

; With one bit of fraction, 1 stands for 0.5.
; row: intrinsic udiv.fix
define i8 @src_udiv_fix(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix.i8(i8 %x, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_udiv_fix(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; Over 0.5 is a signed sum that saturates.
; row: intrinsic sdiv.fix.sat
define i8 @src_sdiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix.sat.i8(i8 %x, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_sdiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

; Over 0.5 is an unsigned sum that saturates.
; row: intrinsic udiv.fix.sat
define i8 @src_udiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix.sat.i8(i8 %x, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_udiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}
