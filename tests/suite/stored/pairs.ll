; RUN: opt %s -passes=instcombine -S
define i8 @src1(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt1(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @src2(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt2(i8 %x) {
  %r = shl nsw i8 %x, 1
  ret i8 %r
}
define i8 @src3(i8 %x) {
  ret i8 %x
}
define i8 @tgt3(i8 %x) {
  ret i8 %missing
}
define i8 @src4(i8 %x) {
  unreachable
}
define i8 @tgt4(i8 %x) {
  ret i8 0
}
