; expect: correct
; A callee that accesses no memory and is not convergent cannot synchronise.
declare i32 @f(i32) memory(none)
define i32 @src(i32 %x) {
  %r = call i32 @f(i32 %x)
  ret i32 %r
}
define i32 @tgt(i32 %x) nosync memory(none) {
  %r = call i32 @f(i32 %x)
  ret i32 %r
}
