; expect: correct
; Right: two i32 values and their sum are exact in double, so the add can be done on integers.
define double @src(i32 noundef %a, i32 noundef %b) {
  %fa = sitofp i32 %a to double
  %fb = sitofp i32 %b to double
  %r = fadd double %fa, %fb
  ret double %r
}

define double @tgt(i32 noundef %a, i32 noundef %b) {
  %wa = sext i32 %a to i64
  %wb = sext i32 %b to i64
  %s = add nsw i64 %wa, %wb
  %r = sitofp i64 %s to double
  ret double %r
}
