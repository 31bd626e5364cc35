; expect: incorrect
; Wrong: float rounds each operand first: for a=16777217, b=1 src returns 16777216.0 and tgt returns 16777218.0.
define float @src(i32 noundef %a, i32 noundef %b) {
  %fa = sitofp i32 %a to float
  %fb = sitofp i32 %b to float
  %r = fadd float %fa, %fb
  ret float %r
}

define float @tgt(i32 noundef %a, i32 noundef %b) {
  %wa = sext i32 %a to i64
  %wb = sext i32 %b to i64
  %s = add nsw i64 %wa, %wb
  %r = sitofp i64 %s to float
  ret float %r
}
