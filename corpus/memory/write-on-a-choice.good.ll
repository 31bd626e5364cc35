; expect: correct
; Right: the target takes the one choice of the source that both writes @g and returns 1.
@g = external global i8

define i8 @src() {
  %choice = freeze i8 poison
  %writes = icmp ugt i8 %choice, 7
  br i1 %writes, label %write, label %leave
write:
  store i8 1, ptr @g
  %r = sub i8 %choice, 41
  ret i8 %r
leave:
  ret i8 1
}

define i8 @tgt() {
  store i8 1, ptr @g
  ret i8 1
}
