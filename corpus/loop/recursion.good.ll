; expect: correct
; Recursion becomes a loop with an accumulator.
define i8 @src(i8 %n) {
entry:
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %inner = call i8 @src(i8 %less)
  %result = mul i8 %inner, %n
  ret i8 %result
base:
  ret i8 1
}

define i8 @tgt(i8 %first) {
entry:
  br label %loop
loop:
  %so.far = phi i8 [ 1, %entry ], [ %result, %step ]
  %n = phi i8 [ %first, %entry ], [ %less, %step ]
  %last = icmp eq i8 %n, 0
  br i1 %last, label %base, label %step
step:
  %less = add i8 %n, -1
  %result = mul i8 %so.far, %n
  br label %loop
base:
  ret i8 %so.far
}
