; expect: incorrect
; Wrong: the expansion uses n twice: for x=1, n=undef src has exactly one bit set, but tgt can return 9 (n=3, then n=0).
define i64 @tgt(i64 %x, i64 %n) {
  %l = and i64 %n, 63
  %neg = sub i64 0, %n
  %k = and i64 %neg, 63
  %hi = shl i64 %x, %l
  %lo = lshr i64 %x, %k
  %r = or i64 %hi, %lo
  ret i64 %r
}

define i64 @src(i64 %x, i64 %n) {
  %r = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 %n)
  ret i64 %r
}

declare i64 @llvm.fshl.i64(i64, i64, i64)
