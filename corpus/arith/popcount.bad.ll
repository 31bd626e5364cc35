; expect: incorrect
; Wrong for one input only: src keeps just 6 bits of the total, so x=-1 gives 0 in src and 64 in tgt.
define i64 @src(i64 noundef %x) {
  %s1 = lshr i64 %x, 1
  %m1 = and i64 %s1, u0x5555555555555555
  %a = sub i64 %x, %m1
  %lo = and i64 %a, u0x3333333333333333
  %s2 = lshr i64 %a, 2
  %hi = and i64 %s2, u0x3333333333333333
  %b = add i64 %lo, %hi
  %s4 = lshr i64 %b, 4
  %c = add i64 %b, %s4
  %d = and i64 %c, u0x0F0F0F0F0F0F0F0F
  %p = mul i64 %d, u0x0101010101010101
  %t = lshr i64 %p, 56
  %r = and i64 %t, 63
  ret i64 %r
}

define i64 @tgt(i64 noundef %x) {
  %r = call i64 @llvm.ctpop.i64(i64 %x)
  ret i64 %r
}

declare i64 @llvm.ctpop.i64(i64)
