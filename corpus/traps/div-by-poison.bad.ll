; expect: incorrect
; Wrong: y | 1 is still poison for poison y: with c=false, y=poison src returns 0 and tgt divides by poison.
define i32 @src(i1 noundef %c, i32 noundef %x, i32 %y) {
entry:
  br i1 %c, label %div, label %out
div:
  %d = or i32 %y, 1
  %q = udiv i32 %x, %d
  br label %out
out:
  %r = phi i32 [ %q, %div ], [ 0, %entry ]
  ret i32 %r
}

define i32 @tgt(i1 noundef %c, i32 noundef %x, i32 %y) {
entry:
  %d = or i32 %y, 1
  %q = udiv i32 %x, %d
  %r = select i1 %c, i32 %q, i32 0
  ret i32 %r
}
