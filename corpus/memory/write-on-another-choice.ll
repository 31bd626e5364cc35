; expect: incorrect
; Wrong: the source may write @g, or return 1, but never both. A thread that reads @g sees the race in the target alone.
@g = external global i8

define i8 @src() {
  %writes = freeze i1 poison
  br i1 %writes, label %write, label %leave
write:
  store i8 1, ptr @g
  ret i8 0
leave:
  ret i8 1
}

define i8 @tgt() {
  %old = load i8, ptr @g
  store i8 %old, ptr @g
  ret i8 1
}
