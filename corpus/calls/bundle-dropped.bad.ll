; expect: incorrect
; An operand bundle may not be dropped; this one lets the local escape and be read.
define double @src(double %x) {
  %a = alloca i32
  store i32 1, ptr %a
  %r = call double @llvm.fabs.f64(double %x) [ "watch"(ptr %a) ]
  ret double %r
}

define double @tgt(double %x) {
  %a = alloca i32
  store i32 1, ptr %a
  %r = call double @llvm.fabs.f64(double %x)
  ret double %r
}
