; expect: incorrect
; Wrong: for x=-1 src returns 0; tgt drops the lower bound in favour of an unsigned min and returns 255.
define internal i32 @clamp(i32 %v, i32 %lo, i32 %hi) {
entry:
  %below = icmp slt i32 %v, %lo
  br i1 %below, label %low, label %rest
low:
  ret i32 %lo
rest:
  %above = icmp sgt i32 %v, %hi
  %r = select i1 %above, i32 %hi, i32 %v
  ret i32 %r
}

define i32 @src(i32 %x) {
  %r = call i32 @clamp(i32 %x, i32 0, i32 255)
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = call i32 @llvm.umin.i32(i32 %x, i32 255)
  ret i32 %r
}

declare i32 @llvm.umin.i32(i32, i32)
