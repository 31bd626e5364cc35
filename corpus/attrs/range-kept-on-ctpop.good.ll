; expect: correct
; Right: the range is widened to hold zero when the guard goes.
declare i16 @llvm.ctpop.i16(i16)

define i1 @src(i16 %bits) {
  %any = icmp ne i16 %bits, 0
  %n = call range(i16 1, 17) i16 @llvm.ctpop.i16(i16 %bits)
  %notone = icmp ne i16 %n, 1
  %many = select i1 %any, i1 %notone, i1 false
  ret i1 %many
}

define i1 @tgt(i16 %bits) {
  %n = call range(i16 0, 17) i16 @llvm.ctpop.i16(i16 %bits)
  %many = icmp uge i16 %n, 2
  ret i1 %many
}
