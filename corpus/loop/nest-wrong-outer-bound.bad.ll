; expect: incorrect
; The outer loop runs to the wrong one of two bounds, so some rows are missed.
define void @src(ptr %m, i8 noundef %rows, i8 noundef %cols) {
entry:
  %h = zext i8 %rows to i64
  %w = zext i8 %cols to i64
  br label %outer
outer:
  %r = phi i64 [ 0, %entry ], [ %r1, %latch ]
  br label %inner
inner:
  %c = phi i64 [ 0, %outer ], [ %c1, %inner ]
  %at = getelementptr [256 x i16], ptr %m, i64 %r, i64 %c
  store i16 5, ptr %at, align 2
  %c1 = add i64 %c, 1
  %cgo = icmp ule i64 %c1, %w
  br i1 %cgo, label %inner, label %latch
latch:
  %r1 = add i64 %r, 1
  %rgo = icmp ule i64 %r1, %h
  br i1 %rgo, label %outer, label %exit
exit:
  ret void
}

define void @tgt(ptr %m, i8 noundef %rows, i8 noundef %cols) {
entry:
  %h = zext i8 %rows to i64
  %w = zext i8 %cols to i64
  br label %outer
outer:
  %c = phi i64 [ 0, %entry ], [ %c1, %latch ]
  br label %inner
inner:
  %r = phi i64 [ 0, %outer ], [ %r1, %inner ]
  %at = getelementptr [256 x i16], ptr %m, i64 %r, i64 %c
  store i16 5, ptr %at, align 2
  %r1 = add i64 %r, 1
  %rgo = icmp ule i64 %r1, %w
  br i1 %rgo, label %inner, label %latch
latch:
  %c1 = add i64 %c, 1
  %cgo = icmp ule i64 %c1, %w
  br i1 %cgo, label %outer, label %exit
exit:
  ret void
}
